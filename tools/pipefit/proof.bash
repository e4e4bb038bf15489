# shellcheck shell=bash
# The proof that the linked IR does what the source does. ir-prove runs while the output is checked and written, and
# nothing is published before its verdict.

readonly COUNTEREXAMPLE=counterexample.stf

# The process of ir-prove, once it has started.
prover=''

# note_round FOLDER ROUND records the round whose IR has become the pipe's.
note_round() {
    echo "${2##*/}" 2>/dev/null >"$1/kept" || complain "cannot write in ${out#./}; is the disk full?"
}

# add_step TOOL FILE, if the build has made that file. ir-prove reads it only to find which tool has made a difference.
add_step() {
    [[ ! -s $2 ]] || steps+=(--step "$1=$2")
}

add_pipe_steps() {
    local round
    read -r round <"$1/kept"
    round=$1/$round
    add_step ir-convert "$round/converted.ir"
    if ((save_temps)); then
        add_step clause-form "$round/clauses.ir"
        add_step ir-opt "$round/pipe.ir"
    else
        add_step clause-form "$round/pipe.ir"
    fi
    add_step phv-alloc "$round/allocated.ir"
    add_step mau-alloc "$round/placed.ir"
    add_step clause-form "$1/final.ir"
}

start_proof() {
    ((proves)) || return 0
    local index steps=()
    add_step ir-opt "$work/optimised.ir"
    for index in "${!pipes[@]}"; do
        add_pipe_steps "$work/pipe$index"
    done
    add_step ir-link "$work/linked.ir"
    # Were the build killed, the prover would go on, so it must not hold the lock.
    "$tools/ir-prove" --quiet "${steps[@]}" -- "$work/midend.ir" "$work/linked.ir" \
        >"$private/$COUNTEREXAMPLE" 2>"$private/verdict" {lock}<&- &
    prover=$!
}

# Returns only if the build is proved, or ir-prove has said which part is undecided.
finish_proof() {
    [[ -n $prover ]] || return 0
    local status=0
    wait "$prover" || status=$?
    [[ ! -s $private/verdict ]] || cat "$private/verdict" >&2
    ((status)) || return 0
    require_disk_room
    if ((status == EXIT_NO_FIT)) && [[ -s $private/verdict ]]; then
        return 0
    elif ((status == EXIT_PROGRAM)) && [[ -s $private/$COUNTEREXAMPLE ]]; then
        mv "$private/$COUNTEREXAMPLE" "$staged/" || exit $EXIT_USAGE
        fail $EXIT_FAULT "the compiled program fails the test ${out#./}/$COUNTEREXAMPLE, which its source passes; \
please report this, with the program"
    elif ((status > 128 && status != EXIT_CLOSED_PIPE)); then
        judge_signal ir-prove $status
        exit
    fi
    fail $EXIT_FAULT "ir-prove ended with status $status, and gave no verdict; please report this, with the program"
}
