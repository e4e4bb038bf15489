# What every suite loads: the tools on the path, and the ways to run a program.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${PIPEFIT_BUILD:-$ROOT/build}
PROGRAMS=$ROOT/tests/programs
PATH=$BUILD/bin:$PATH
export ROOT BUILD PROGRAMS
# A make that a test starts is no child of the one that runs the tests.
unset MAKEFLAGS MAKELEVEL

# The text after `// KEY:` in a program.
directive() {
    sed -n "s|^// $1: *||p" "$2"
}

# Compiles PROGRAM into $BATS_TEST_TMPDIR/out with its own flags and any others, keeping the IR of each level.
compile() {
    local program=$1 flags
    shift
    read -ra flags <<<"$(directive flags "$program")"
    pipefit --no-assemble --save-temps --verify-each -o "$BATS_TEST_TMPDIR/out" "${flags[@]}" "$@" "$program"
}

# passes_at_every_level TEST PROGRAM FLAG... compiles the program, then checks each level and runs the test on it.
passes_at_every_level() {
    local temps=$BATS_TEST_TMPDIR/out/temps file
    rm -rf "$BATS_TEST_TMPDIR/out"
    compile "${@:2}" || return
    for file in "$temps"/{midend,optimised,linked}.ir "$temps"/pipe0/round1/{converted,pipe,allocated,placed}.ir; do
        [[ -s $file ]] || continue
        [[ $file == */round1/* && -d $temps/pipe1 ]] && continue
        ir-check "$file" | ir-run "$1" || {
            echo "failed in ${file##*/}"
            return 1
        }
    done
}

# invent_packets PROGRAM FLAG... prints a test that reaches what it can of the program, with the source's answers.
invent_packets() {
    local target
    target=$(grep -o -- '--target [a-z0-9]*' <<<"$(directive flags "$1") ${*:2}" | tail -n 1)
    # shellcheck disable=SC2086 # the option and its argument, or nothing
    p4-parse --Wdisable $target "$1" | ir-run --invent 300
}

# Writes LEVEL.ir into the current folder for each level of PROGRAM, by the filters alone. Further arguments
# go to clause-form.
lower() {
    p4-parse "$1" >midend.ir
    ir-opt --verify-each midend.ir | ir-convert --verify-each | clause-form --verify-each "${@:2}" >clauses.ir
    ir-opt --verify-each clauses.ir >pipe.ir
    phv-alloc --verify-each pipe.ir >allocated.ir
    mau-alloc --verify-each allocated.ir >placed.ir
    clause-form --verify-each placed.ir >bundled.ir
    ir-link --verify-each bundled.ir >linked.ir
}

# How many stages the IR in this file takes.
stages() {
    ir-dump --json "$1" | jq -e '.pipes[0].placement.stage_count'
}

# refuses_in_one_line WORDS COMMAND...: it exits 2 with these words, and writes nothing else.
refuses_in_one_line() {
    local status=0 out=$BATS_TEST_TMPDIR/refusal.out message
    message=$("${@:2}" 2>&1 >"$out") || status=$?
    [[ $status == 2 && $message == *"$1"* && $message != *$'\n'* && ! -s $out ]] || {
        echo "${*:2} exited $status: $message"
        return 1
    }
}

# The containers that hold a field in the IR of this file.
containers_of() {
    ir-dump --json "$2" | jq -er --arg field "$1" \
        '[.pipes[0].allocation.slices[] | select(.field == $field) | .container] | select(length > 0) | join(" ")'
}
