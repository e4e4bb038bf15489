# shellcheck shell=bash
source tools/pipefit/common.bash
source tools/pipefit/options.bash
source tools/pipefit/information.bash
source tools/pipefit/progress.bash
source tools/pipefit/folder.bash
source tools/pipefit/record.bash
source tools/pipefit/publish.bash
source tools/pipefit/rounds.bash
source tools/pipefit/search.bash
source tools/pipefit/headroom.bash
source tools/pipefit/reports.bash
source tools/pipefit/assemble.bash
source tools/pipefit/proof.bash
source tools/pipefit/output.bash

# Even a program that does not parse has inputs, which the build must spare.
parse_source() {
    local draft=$staged/$program.d status=0
    [[ -z $depfile ]] || name_output "$depfile"
    ((wants_depfile == 0)) || parse_flags+=(--depfile "$draft" --depfile-target "$depfile_target")
    step p4-parse "$source_file" "$work/midend.ir" --target "$target" "${parse_flags[@]}" --outline "$work/outline" \
        --list-inputs "$private/inputs" || status=$?
    [[ ! -e $private/inputs ]] || mapfile -d '' -O ${#inputs[@]} inputs <"$private/inputs"
    return $status
}

run_front_end() {
    local kind word flags=()
    parse_source || exit
    [[ $stop_after != p4-parse ]] || stop_with_ir "$work/midend.ir"
    while read -r kind word; do
        if [[ $kind == pipe ]]; then pipes+=("$word"); else flags+=("$word"); fi
    done <"$work/outline"
    pipe_count=${#pipes[@]}
    take_source_flags "${flags[@]}"
    step ir-opt "$work/midend.ir" "$work/optimised.ir" || exit
    [[ $stop_after != ir-opt ]] || stop_with_ir "$work/optimised.ir"
}

# The operand of --optimised is what the front end would have left.
take_optimised() {
    cp -- "$source_file" "$work/optimised.ir" || exit $EXIT_USAGE
    pipe_count=$(tool ir-convert --list-pipes -- "$work/optimised.ir" | wc -l) || exit
    pipes=("$only_pipe")
}

run_back_end() {
    local index finals=() status=0
    with_progress compile_pipes || status=$?
    if ((status == EXIT_NO_FIT)); then
        explain_failure
        ((wants_headroom == 0)) || print_headroom || exit
    fi
    ((status == 0)) || exit $status
    for index in "${!pipes[@]}"; do
        finals+=("$work/pipe$index/final.ir")
    done
    if [[ -n $stop_after && $stop_after != ir-link ]]; then
        cat "${finals[@]}" >"$work/stopped.ir" || exit $EXIT_USAGE
        stop_with_ir "$work/stopped.ir"
    fi
    tool ir-link -- "${finals[@]}" >"$work/linked.ir" || status_of $? "$work/linked.ir" || exit
    start_proof
    check_rules "$work/linked.ir" || exit
    [[ $stop_after == ir-link ]] || return 0
    finish_proof
    stop_with_ir "$work/linked.ir"
}

main() {
    tools=$0 pipes=()
    [[ ! -L $0 ]] || tools=$(readlink -f -- "$0")
    [[ $tools == */* ]] && tools=${tools%/*} || tools=.
    # An SDK keeps bfas beside bf-p4c, which may be a link to this script.
    [[ $0 != */* ]] || PATH=$PATH:${0%/*}
    choose_colours
    take_arguments "$@"
    settle_options
    find_assembler
    take_folder
    local linked=$source_file
    if ((${#pipes[@]} == 0)); then
        if [[ -n $only_pipe ]]; then take_optimised; else run_front_end; fi
        run_back_end
        linked=$work/linked.ir
    fi
    write_output "$linked" && print_reports "$linked"
}

main "$@"
