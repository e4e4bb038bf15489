# shellcheck shell=bash
# The files that a build gives. Each appears whole, and clean_up removes them all unless the last has.

assemble_pipe() {
    local index=$1 folder=$work/new/${pipes[$1]} flags=()
    (($(grep -c '^parser ' "$folder/$program.bfa") <= 2)) || flags=(--multi-parsers)
    # ir-check has judged all that bfas warns of, and bfas also warns of what is meant.
    ((${#assembler_flags[@]})) || flags+=(--no-warn)
    mkdir -p "$folder/logs" || exit $EXIT_USAGE
    bfas --target "$target" "--table-handle-offset$index" "${flags[@]}" "${assembler_flags[@]}" -o "$folder" \
        "$folder/$program.bfa" ||
        fail $EXIT_FAULT "bfas refused the assembly of ${pipes[index]}; please report this, with the program"
}

# As under bf-p4c, the end of each file's name gives its format.
write_p4info() {
    local index format
    for index in "${!p4info_paths[@]}"; do
        case ${p4info_paths[index]} in
        "$p4info_file") format=$p4info_format ;;
        *.json) format=json ;;
        *.txt | *.txtpb) format=text ;;
        *) format=binary ;;
        esac
        tool api-emit p4info --format "$format" "${api_flags[@]}" -o "${p4info_paths[index]}" -- "$work/linked.ir" || return
    done
}

# write_files FOLDER [API-EMIT FLAG]...
write_files() {
    local pipe
    tool api-emit --all "$1" --installed-in "$out" "${@:2}" -- "$work/linked.ir" || return
    for pipe in "${pipes[@]}"; do
        tool asm-emit --pipe "$pipe" -o "$1/$pipe/$program.bfa" -- "$work/linked.ir" || return
    done
}

# Reports and the assembler take a while, so all waits in the work folder. Hard links then put each file in place
# whole, and leave alone what else the folder holds.
write_in_steps() {
    local index log listed=()
    mkdir -p "${pipes[@]/#/"$work/new/"}" || return $EXIT_USAGE
    for index in "${!pipes[@]}"; do
        write_reports "$work/linked.ir" "${pipes[index]}" || return
    done
    for log in "$work/new/${pipes[0]}"/logs/*; do
        [[ ! -e $log ]] || listed+=(--list-log "${log##*/}")
    done
    ((wants_graphs == 0)) || listed+=(--list-graphs)
    write_files "$work/new" "${listed[@]}" || return
    for index in "${!pipes[@]}"; do
        ((has_assembler == 0)) || assemble_pipe "$index"
    done
    cp -Rlf "$work/new/." "$out/" || return $EXIT_USAGE
}

write_output() {
    has_assembler=0
    ((assemble == 0)) || ! command -v bfas >/dev/null || has_assembler=1
    if ((has_assembler || wants_logs || wants_graphs)); then write_in_steps; else write_files "$out"; fi || return
    write_p4info || return
    [[ -z $bfrt_path || $bfrt_path -ef $out/bfrt.json ]] || tool api-emit bfrt -o "$bfrt_path" -- "$work/linked.ir" || return
    is_published=1
}

# Under --stop-after, this is the whole output.
publish_ir() {
    mv -f "$1" "$out/$program.ir" || exit $EXIT_USAGE
    is_published=1
    exit
}
