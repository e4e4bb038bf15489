# shellcheck shell=bash
# The output folder. Files are made in the work folder, and moved into place once all of them are whole.

remove_old_output() {
    local old=() file
    [[ -z $stop_after || ! -e $out/$program.ir ]] || old=("$out/$program.ir")
    for file in "$out"/{bfrt.json,"$program.conf",manifest.json} "$out"/*/"$program.bfa" "$bfrt_path" "${p4info_paths[@]}"; do
        [[ -f $file && ! -L $file ]] && old+=("$file")
        [[ -e $file && $file == *.bfa ]] && old+=("${file%/*}"/{tofino.bin,tofino2.bin,context.json,"$program".{dynhash,prim}.json})
    done
    ((${#old[@]} == 0)) || rm -f -- "${old[@]}"
}

assemble_pipe() {
    local folder=$1 index=$2 flags=()
    (($(grep -c '^parser ' "$folder/$program.bfa") <= 2)) || flags=(--multi-parsers)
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
        tool api-emit p4info --format "$format" "${api_flags[@]}" -- "$work/linked.ir" >"$work/p4info$index" || return
    done
}

write_output() {
    local index folder
    mkdir -p "${pipes[@]/#/"$work/new/"}" || return $EXIT_USAGE
    tool api-emit --all "$work/new" --installed-in "$out" -- "$work/linked.ir" || return
    write_p4info || return
    for index in "${!pipes[@]}"; do
        folder=$work/new/${pipes[index]}
        step asm-emit "$work/linked.ir" "$folder/$program.bfa" --pipe "${pipes[index]}" || return
        write_reports "$work/linked.ir" "${pipes[index]}" || return
        if ((assemble)) && command -v bfas >/dev/null; then
            assemble_pipe "$folder" "$index"
        fi
    done
}

# Hard links put each file in place whole, and leave alone what else the folder holds.
publish() {
    cp -Rlf "$work/new/." "$out/" || return $EXIT_USAGE
    [[ -z $bfrt_path || $bfrt_path -ef $out/bfrt.json ]] || cp -- "$out/bfrt.json" "$bfrt_path" || return $EXIT_USAGE
    local index
    for index in "${!p4info_paths[@]}"; do
        cp -- "$work/p4info$index" "${p4info_paths[index]}" || return $EXIT_USAGE
    done
}

publish_ir() {
    mv -f "$1" "$out/$program.ir" || return $EXIT_USAGE
}
