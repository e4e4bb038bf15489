# shellcheck shell=bash
# The output folder: one build at a time, and nothing in it that an older or a failed build wrote.

readonly LOG_NAMES=(why.log table_summary.log mau.resources.log ixbar.log mau.power.log phv_allocation_summary_0.log
    flexible_packing.log live_ranges.log report.html metrics.json resources.json phv.json power.json)

work='' old_files=() owns_folder=0 is_published=0

note_old() {
    local file
    for file; do
        [[ ! -f $file || -L $file ]] || old_files+=("$file")
    done
}

remove_noted() {
    ((${#old_files[@]} == 0)) || rm -f -- "${old_files[@]}" || return
    old_files=()
}

# Also that of another program which was compiled into this folder.
note_old_output() {
    local file stem
    [[ -z $stop_after ]] || note_old "$out/$program.ir"
    note_old "$out"/{bfrt.json,"$program.conf",manifest.json} "$bfrt_path" "${p4info_paths[@]}"
    for file in "$out"/*/*.dynhash.json "$out"/*/"$program.bfa"; do
        [[ -e $file ]] || continue
        stem=${file%.bfa} stem=${stem%.dynhash.json}
        note_old "$stem".{bfa,dynhash.json,prim.json} "$out/${stem##*/}.conf" "${file%/*}"/{tofino.bin,tofino2.bin,context.json}
    done
}

note_old_reports() {
    local file first_line
    for file in "$out"/*/logs/why.log; do
        [[ ! -e $file ]] || note_old "${LOG_NAMES[@]/#/"${file%/*}/"}"
    done
    for file in "$out"/*/graphs/*.dot; do
        [[ -f $file ]] && read -r first_line <"$file" && [[ $first_line == '// Drawn by ir-dump.' ]] &&
            note_old "$file" "${file%/*}/dep.json"
    done
}

# Whether another build is at work in the folder. What a killed one left is removed.
has_rival() {
    local folder
    for folder in "$out"/.pipefit.[0-9]*; do
        [[ $folder != "$work" && -d $folder ]] || continue
        [[ ! /proc/${folder##*.}/exe -ef $BASH ]] || return 0
        rm -rf "$folder" 2>/dev/null
    done
    return 1
}

# The work folder lies in the output folder, so that files move between them whole. It is also the lock, which
# costs no further process: a build that sees another's withdraws its own, and tries again later.
open_work_folder() {
    [[ ! -e $work ]] || rm -rf "$work"
    while mkdir -p "$work/pipe0/round1" || exit $EXIT_USAGE; has_rival; do
        rm -rf "$work"
        sleep "0.$((RANDOM % 30 + 10))"
    done
}

clean_up() {
    local status=$? job
    trap '' INT TERM HUP PIPE
    if [[ -n ${!:-} ]]; then
        for job in $(jobs -pr); do kill "$job" 2>/dev/null; done
        wait
    fi
    if ((owns_folder && !is_published)); then
        note_old_output
        remove_noted
    fi
    if ((owns_folder && save_temps)); then
        rm -rf "$out/temps" "$work/new" && mv "$work" "$out/temps"
    elif ((status == 0)); then
        exec rm -rf "$work"
    else
        rm -rf "$work"
    fi
}

stop_on_signals() {
    trap 'exit 130' INT
    trap 'exit $EXIT_CLOSED_PIPE' PIPE
    trap 'exit 143' TERM HUP
}

take_folder() {
    work=$out/.pipefit.$$
    trap clean_up EXIT
    stop_on_signals
    open_work_folder
    owns_folder=1
    note_old_output
    note_old_reports
    remove_noted || exit $EXIT_USAGE
}
