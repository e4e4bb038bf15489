# shellcheck shell=bash
# Running bfas, and judging what it did: it exits 0 after some faults of the assembly, and on a full disk.

# After these warnings bfas writes a binary, but not the one that the assembly means.
readonly HAZARD='warning: (Conflicting instruction slot|Registers used in both|ignoring unknown item|Unknown section|'\
'Ignoring extra stuff|Trying to match on bits not in|No gateway in hash_action|driver does not support)'

has_assembler=0

find_assembler() {
    [[ $assemble != never && -z $stop_after ]] || return 0
    if command -v "${assembler[0]}" >/dev/null; then
        has_assembler=1
    elif [[ $assemble == always ]]; then
        fail $EXIT_USAGE "a binary was asked for, but ${assembler[0]} is not on the path"
    fi
}

# A full disk has no room for this either.
require_disk_room() {
    printf '%65536s' '' 2>/dev/null >"$private/probe" || fail $EXIT_USAGE "cannot write in ${out#./}; is the disk full?"
}

# judge_assembler STATUS MESSAGES PIPE. ir-check has judged all else that bfas warns of, so that is shown on request.
judge_assembler() {
    local hazard=''
    [[ ! $2 =~ $HAZARD ]] || hazard=${BASH_REMATCH[0]}
    if [[ -n $2 ]] && { (($1 || (shows_assembler && !hushes_assembler))) || [[ -n $hazard ]]; }; then
        printf '%s\n' "$2" >&2
    fi
    require_disk_room
    (($1 < 128)) || { judge_signal bfas "$1"; exit; }
    (($1 == 0)) || fail $EXIT_FAULT "bfas refused the assembly of $3; please report this, with the program"
    [[ -z $hazard ]] ||
        fail $EXIT_FAULT "by its warning, bfas has made a wrong binary of $3; please report this, with the program"
}

# ends_early CHIP LINKED-IR: whether bfas is to leave out the last stages. For Tofino 1 it cannot.
ends_early() {
    [[ $last_stage == [1-9]* && $last_stage != *[!0-9]* && $1 != tofino ]] || return 1
    [[ $(tool ir-report summary -- "$2") =~ /([0-9]+)\ stages ]] && ((last_stage < BASH_REMATCH[1]))
}

# assemble_pipe INDEX LINKED-IR. The chip is the one that the assembly names, which --chip may have chosen.
assemble_pipe() {
    local folder=$staged/${pipes[$1]} flags=("--table-handle-offset$1") key chip messages status=0
    local assembly=$folder/$program.bfa
    while read -r key chip && [[ $key != target: ]]; do :; done <"$assembly"
    (($(grep -c '^parser ' "$assembly") <= 2)) || flags+=(--multi-parsers)
    ! ends_early "$chip" "$2" || flags+=("--num-stages-override$last_stage")
    mkdir -p "$folder/logs" || exit $EXIT_USAGE
    messages=$(env --default-signal=XFSZ "${assembler[@]}" --target "$chip" "${flags[@]}" "${assembler_flags[@]}" \
        -o "$folder" "$assembly" 2>&1) || status=$?
    judge_assembler $status "$messages" "${pipes[$1]}"
}

# The .conf names the binary, so the driver would load one that the user has made of an older assembly.
warn_of_old_binaries() {
    local pipe binary
    ((has_assembler == 0)) || return 0
    for pipe in "${pipes[@]}"; do
        for binary in "$out/$pipe"/tofino{,2}.bin; do
            [[ ! -e $binary ]] || warn "${binary#./} is not of this build; run bfas again before you load it"
        done
    done
}
