#!/bin/bash
# run.sh [--keep DIR] FIRST LAST PROGRAM.p4...
# The mutation test of ir-prove. For each program and each seed, it changes one member of the linked IR and
# asks ir-prove about the mutant. One that is proved must pass every packet test: the program's own, invented
# ones and random ones. One that is refuted must fail the test that ir-prove gives, which the source must pass.
# Prints a line for each mutant that breaks this, then the totals, and exits 1 if there is any.
set -u

root=$(cd "$(dirname "$0")/../.." && pwd)
build=${PIPEFIT_BUILD:-$root/build}
PATH=$build/bin:$PATH
readonly RANDOM_CASES=60 INVENTED_CASES=100 INVENTION_SEEDS=2

keep=''
[[ ${1-} != --keep ]] || { keep=$2 && shift 2; }
if (($# < 3)) || [[ $1$2 == *[!0-9]* ]]; then
    echo "usage: $0 [--keep DIR] FIRST LAST PROGRAM.p4..." >&2
    exit 2
fi
first=$1 last=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source=$work/out/temps/midend.ir linked=$work/out/temps/linked.ir
declare -A counts=([invalid]=0 [refuted]=0 [undecided]=0 [proved]=0)
faults=0

passes() {
    ir-run "$1" "$2" &>"$work/run.log"
}

# Adds cases to made.stf if the original then still passes that.
try_cases() {
    cat "$work/made.stf" "$1" >"$work/longer.stf"
    passes "$work/longer.stf" "$linked" && mv "$work/longer.stf" "$work/made.stf"
}

# A random case may break a promise of the program's, or ask what the driver refuses.
add_cases() {
    local case
    try_cases "$1" && return
    csplit --quiet --elide-empty-files --prefix "$work/case" "$1" '/^reset$/' '{*}'
    for case in "$work"/case[0-9]*; do
        try_cases "$case"
        rm "$case"
    done
}

# Compiles the program, and leaves in `tests` the packet tests that it passes.
prepare() {
    local flags seed
    read -ra flags <<<"$(sed -n 's|^// flags: *||p' "$1")"
    pipefit --no-assemble --save-temps --Wdisable -o "$work/out" "${flags[@]}" "$1" >/dev/null || return
    tests=("$work/made.stf")
    [[ ! -f ${1%.p4}.stf ]] || tests+=("${1%.p4}.stf")
    for ((seed = 0; seed < INVENTION_SEEDS; seed++)); do
        ir-run --invent $INVENTED_CASES --seed $seed "$source" || return
    done >"$work/invented.stf"
    "$build/tests/scramble" $RANDOM_CASES "$source" "$work/invented.stf" "${tests[@]:1}" >"$work/random.stf" || return
    echo wait >"$work/made.stf"
    add_cases "$work/invented.stf"
    add_cases "$work/random.stf"
}

# Leaves in `outcome` what ir-prove says, or else what is wrong with that.
judge() {
    local test status=0
    ir-prove --quiet --work 1 "$source" "$1" >"$work/refutation.stf" 2>"$work/prove.log" || status=$?
    case $status in
    0)
        outcome='proved, but told apart'
        for test in "${tests[@]}"; do
            passes "$test" "$1" || return
        done
        outcome=proved
        ;;
    1)
        outcome='refuted by a test that does not tell them apart'
        passes "$work/refutation.stf" "$source" || return
        passes "$work/refutation.stf" "$1"
        (($? == 1)) && outcome=refuted
        ;;
    2) outcome=invalid ;;
    3) outcome=undecided ;;
    *) outcome="ir-prove exits $status" && return 1 ;;
    esac
}

for program in "${@:3}"; do
    if ! prepare "$program"; then
        echo "$program: cannot be compiled and tested"
        faults=$((faults + 1))
        continue
    fi
    # So that like programs do not get like changes.
    read -r salt _ < <(cksum <<<"${program##*/}")
    for ((seed = first; seed <= last; seed++)); do
        # The encoder refuses some mutants, such as one that refers to what is no longer there.
        outcome=invalid
        if ! change=$("$build/tests/mutate" $((salt + seed)) "$linked" "$work/mutant.ir" 2>/dev/null) || judge "$work/mutant.ir"; then
            counts[$outcome]=$((counts[$outcome] + 1))
            continue
        fi
        faults=$((faults + 1))
        echo "$program, seed $seed, $change: $outcome"
        [[ -z $keep ]] || { mkdir -p "$keep" && cp -rT "$work" "$keep/$(basename "$program" .p4)-$seed"; }
    done
done
echo "${counts[invalid]} invalid, ${counts[refuted]} refuted, ${counts[undecided]} undecided, ${counts[proved]} proved, $faults faults"
((faults == 0))
