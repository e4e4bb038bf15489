# shellcheck shell=bash
# The output folder takes one build at a time. A build works in a private folder inside it, so that files move
# between the two whole, and touches nothing else until it ends.

# `staged` holds what will be published, laid out as in the output folder. `work` holds the IR.
private='' staged='' work='' lock='' holds_lock=0 is_complete=0

# The kernel frees the lock when the build ends, however it ends.
lock_folder() {
    exec {lock}<"$out" || exit $EXIT_USAGE
    flock --nonblock --conflict-exit-code 75 "$lock" && return
    (($? == 75)) || fail $EXIT_USAGE "cannot lock ${out#./}"
    printf 'pipefit: waiting for another build into %s\n' "${out#./}" >&2
    # A signal interrupts `wait`, but not a command in the foreground.
    flock "$lock" &
    wait $! || exit $EXIT_USAGE
}

# Any other private folder is that of a build that was killed, or of one that waits and will make it again.
remove_leftovers() {
    local folder
    for folder in "$out"/.pipefit.[0-9]*; do
        [[ $folder == "$private" || ! -d $folder || ${folder##*/.pipefit.} == *[!0-9]* ]] || rm -rf "$folder" 2>/dev/null
    done
}

stop_jobs() {
    local job
    [[ -n ${!:-} ]] || return 0
    for job in $(jobs -pr); do kill "$job" 2>/dev/null; done
    wait
}

# publish_outcome STATUS. A build that fails gives only its temps, the test that refutes it, and the logs of a
# program that does not fit.
publish_outcome() {
    if ((is_complete && ($1 == 0 || $1 == EXIT_CLOSED_PIPE))); then
        publish "$staged"/* && publish_named && write_record && print_summary && return 0
        withdraw
        return $EXIT_USAGE
    fi
    local kept=("$staged/temps" "$staged/$COUNTEREXAMPLE")
    (($1 != EXIT_NO_FIT)) || kept=("$staged"/*)
    { publish "${kept[@]}" && write_record && point_to_logs; } || withdraw
    return "$1"
}

clean_up() {
    local status=$?
    trap '' INT TERM HUP PIPE
    stop_jobs
    ((status != EXIT_KILLED)) || status=$EXIT_FAULT
    ((holds_lock == 0)) || publish_outcome $status || status=$?
    ((status)) || exec rm -rf "$private"
    rm -rf "$private"
    exit $status
}

stop_on_signals() {
    trap 'exit 130' INT
    trap 'exit $EXIT_CLOSED_PIPE' PIPE
    trap 'exit 143' TERM HUP
}

take_folder() {
    # Builds in two containers may have one process number.
    private=$out/.pipefit.$$$RANDOM
    staged=$private/staged work=$private/temps
    ((save_temps == 0)) || work=$staged/temps
    local folders=("$staged" "$work/pipe0/round1")
    trap clean_up EXIT
    stop_on_signals
    # This makes the output folder too. The holder of the lock may remove the rest meanwhile.
    mkdir -p "${folders[@]}" 2>/dev/null || mkdir -p "$out" || exit $EXIT_USAGE
    lock_folder
    remove_leftovers
    [[ -d $staged && -d $work/pipe0/round1 ]] || mkdir -p "${folders[@]}" || exit $EXIT_USAGE
    holds_lock=1
}
