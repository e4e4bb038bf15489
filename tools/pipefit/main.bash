# shellcheck shell=bash
source tools/pipefit/common.bash
source tools/pipefit/options.bash
source tools/pipefit/progress.bash
source tools/pipefit/rounds.bash
source tools/pipefit/headroom.bash
source tools/pipefit/reports.bash
source tools/pipefit/output.bash

clean_up() {
    local job
    for job in $(jobs -pr); do
        kill "$job" 2>/dev/null
    done
    if ((save_temps)); then
        rm -rf "$out/temps" "$work/new" && mv "$work" "$out/temps"
    else
        rm -rf "$work"
    fi
}

# The work folder lies in the output folder, so that files move between them whole.
open_work_folder() {
    work=$out/.pipefit.$$
    mkdir -p "$work/pipe0/round1" || exit $EXIT_USAGE
    trap clean_up EXIT
    trap 'exit 130' INT
    trap 'exit 143' TERM HUP
}

run_front_end() {
    ((wants_depfile == 0)) || parse_flags+=(--depfile "$depfile" --depfile-target "${out#./}/bfrt.json")
    tool p4-parse --target "$target" "${parse_flags[@]}" -- "$source_file" >"$work/midend.ir" || exit
    [[ $stop_after != p4-parse ]] || { publish_ir "$work/midend.ir"; exit; }
    take_source_flags
    step ir-opt "$work/midend.ir" "$work/optimised.ir" || exit
    [[ $stop_after != ir-opt ]] || { publish_ir "$work/optimised.ir"; exit; }
    step ir-convert "$work/optimised.ir" "$work/pipes" --list-pipes || exit
    mapfile -t pipes <"$work/pipes"
    remove_old_reports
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
        cat "${finals[@]}" >"$work/stopped.ir" && publish_ir "$work/stopped.ir"
        exit
    fi
    tool ir-link -- "${finals[@]}" >"$work/linked.ir" || exit
    [[ $stop_after != ir-link ]] || { publish_ir "$work/linked.ir"; exit; }
}

main() {
    tools=$0
    [[ ! -L $0 ]] || tools=$(readlink -f -- "$0")
    [[ $tools == */* ]] && tools=${tools%/*} || tools=.
    # An SDK keeps bfas beside bf-p4c, which may be a link to this script.
    [[ $0 != */* ]] || PATH=$PATH:${0%/*}
    choose_colours
    take_arguments "$@"
    settle_options
    remove_old_output
    open_work_folder
    run_front_end
    run_back_end
    write_output && publish && print_reports
}

main "$@"
