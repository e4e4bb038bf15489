# shellcheck shell=bash
source tools/pipefit/common.bash
source tools/pipefit/options.bash
source tools/pipefit/progress.bash
source tools/pipefit/folder.bash
source tools/pipefit/rounds.bash
source tools/pipefit/headroom.bash
source tools/pipefit/reports.bash
source tools/pipefit/output.bash

run_front_end() {
    local kind word flags=()
    ((wants_depfile == 0)) || parse_flags+=(--depfile "$depfile" --depfile-target "${out#./}/bfrt.json")
    tool p4-parse --target "$target" "${parse_flags[@]}" --outline "$work/outline" -- "$source_file" >"$work/midend.ir" || exit
    [[ $stop_after != p4-parse ]] || publish_ir "$work/midend.ir"
    while read -r kind word; do
        if [[ $kind == pipe ]]; then pipes+=("$word"); else flags+=("$word"); fi
    done <"$work/outline"
    take_source_flags "${flags[@]}"
    step ir-opt "$work/midend.ir" "$work/optimised.ir" || exit
    [[ $stop_after != ir-opt ]] || publish_ir "$work/optimised.ir"
}

run_back_end() {
    local index finals=() status=0
    with_progress compile_pipes || status=$?
    if ((status == EXIT_NO_FIT)); then
        explain_failure
        ((wants_headroom == 0)) || print_headroom
    fi
    ((status == 0)) || exit $status
    for index in "${!pipes[@]}"; do
        finals+=("$work/pipe$index/final.ir")
    done
    if [[ -n $stop_after && $stop_after != ir-link ]]; then
        cat "${finals[@]}" >"$work/stopped.ir" || exit $EXIT_USAGE
        publish_ir "$work/stopped.ir"
    fi
    tool ir-link -- "${finals[@]}" >"$work/linked.ir" || exit
    [[ $stop_after != ir-link ]] || publish_ir "$work/linked.ir"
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
    take_folder
    run_front_end
    run_back_end
    write_output && print_reports
}

main "$@"
