# shellcheck shell=bash
# The files that a build gives. They are staged here, and published when the build ends.

# As under bf-p4c, the end of each file's name gives its format.
write_p4info() {
    local path format draft
    for path in "${p4info_paths[@]}"; do
        case $path in
        "$p4info_file") format=$p4info_format ;;
        *.json) format=json ;;
        *.txt | *.txtpb) format=text ;;
        *) format=binary ;;
        esac
        name_output "$path"
        tool api-emit p4info --format "$format" "${api_flags[@]}" -o "$draft" -- "$1" || return
    done
}

write_schema_copy() {
    local draft
    name_output "$bfrt_path"
    tool api-emit bfrt -o "$draft" -- "$1"
}

# The manifest lists the reports, so those come first.
write_api() {
    local log listed=()
    for log in "$staged/${pipes[0]}"/logs/*; do
        [[ ! -e $log ]] || listed+=(--list-log "${log##*/}")
    done
    ((wants_graphs == 0)) || listed+=(--list-graphs)
    ((has_assembler)) || listed+=(--no-binary)
    tool api-emit --all "$staged" --installed-in "$out" "${listed[@]}" -- "$1"
}

# write_output LINKED-IR
write_output() {
    local index pipe
    for pipe in "${pipes[@]}"; do
        write_reports "$1" "$pipe" || return
    done
    write_api "$1" || return
    for index in "${!pipes[@]}"; do
        tool asm-emit --pipe "${pipes[index]}" -o "$staged/${pipes[index]}/$program.bfa" -- "$1" || return
        ((has_assembler == 0)) || assemble_pipe "$index" "$1"
    done
    write_p4info "$1" || return
    [[ -z $bfrt_path ]] || write_schema_copy "$1" || return
    finish_proof
    is_complete=1
}

# Under --stop-after, this is the whole output.
stop_with_ir() {
    mv -f "$1" "$staged/$program.ir" || exit $EXIT_USAGE
    is_complete=1
    exit
}
