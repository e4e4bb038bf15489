#!/bin/bash
# sweep.sh [--model] [--keep DIR] FIRST LAST [PIPEFIT FLAG]...
# Compiles the generator's program for each seed, and compares every level with the first in ir-run. With
# --model, bfas and the chip model must agree too. Prints a line for each seed that does not pass, then the
# totals. Exits 1 on any fault, or if fewer than nine in ten fit.
set -u

root=$(cd "$(dirname "$0")/.." && pwd)
build=${PIPEFIT_BUILD:-$root/build}
PATH=$build/bin:$PATH
readonly EXIT_NO_FIT=3

uses_model=false keep=''
while [[ ${1-} == --* ]]; do
    case $1 in
    --model) uses_model=true ;;
    --keep) keep=$2 && shift ;;
    *) break ;;
    esac
    shift
done
if (($# < 2)) || [[ $1$2 == *[!0-9]* ]]; then
    echo "usage: $0 [--model] [--keep DIR] FIRST LAST [PIPEFIT FLAG]..." >&2
    exit 2
fi
first=$1 last=$2 flags=("${@:3}") run_flags=() target=tofino harness=tofino_test_harness
[[ " ${flags[*]} " != *" --target"[\ =]"tofino2 "* ]] || target=tofino2 harness=jbay_test_harness
[[ " ${flags[*]} " != *" --xnack "* ]] || run_flags=(--replay)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

run_levels() {
    local temps=$1/out/temps file
    for file in "$temps"/optimised.ir "$temps"/pipe0/round1/{converted,clauses,pipe,allocated,placed}.ir "$temps"/linked.ir; do
        [[ -s $file ]] || continue
        outcome="wrong in ${file##*/}"
        ir-check --quiet "$file" || return
        # Only clause-form makes a clause safe to replay.
        if [[ $file == */converted.ir ]]; then
            ir-run "$1/test.stf" "$file" || return
        else
            ir-run "${run_flags[@]}" "$1/test.stf" "$file" || return
        fi
    done
}

# The harness can exit 0 after a failed check, so its words count too.
run_model() {
    local pipe=$1/out/pipe
    outcome=unassembled
    mkdir -p "$pipe/logs"
    bfas -o "$pipe" "$pipe/program.bfa" 2>"$1/bfas.log" || { cat "$1/bfas.log" && return 1; }
    if grep -vEf "$root/tests/harmless-warnings.txt" "$1/bfas.log"; then return 1; fi
    outcome='wrong on the model'
    # A table or an extern that no packet can reach is not on the chip, and the harness does not know it.
    awk 'NR == FNR { bfa = bfa $0; next } { name = $2; sub(/\(.*/, "", name) } !/^(add|check_)/ || index(bfa, name "\"")' \
        "$pipe/program.bfa" "$1/test.stf" >"$1/model.stf"
    (cd "$pipe" && "$harness" -l . "$1/model.stf") </dev/null >"$1/model.log" 2>&1
    local status=$?
    ! grep -E 'from expected|than expected|unexpected packet|not seen|\.stf:[0-9]+: ' "$1/model.log" |
        grep -vE 'No key value|no version/valid|but 0 is ok' | sed 's/^/error: /' | grep . && ((status == 0))
}

# Leaves in `outcome` what went wrong.
try_seed() {
    local folder=$1 status=0
    outcome=ungenerated
    "$build/tests/generate" "$2" "$folder/program" || return
    outcome=refused
    p4-parse --target "$target" "$folder/program.p4" >"$folder/midend.ir" || return
    ir-run --record "$folder/program.stf" "$folder/midend.ir" >"$folder/test.stf" || return
    pipefit --no-assemble --save-temps --verify-each -o "$folder/out" "${flags[@]}" "$folder/program.p4" || status=$?
    if ((status)); then
        ((status == 1)) || outcome=crashed
        ((status != EXIT_NO_FIT)) || outcome=unfit
        return 1
    fi
    run_levels "$folder" || return
    ! $uses_model || run_model "$folder"
}

passed=0 unfit=0 faults=0
for ((seed = first; seed <= last; seed++)); do
    folder=$work/$seed
    mkdir "$folder"
    if try_seed "$folder" "$seed" >"$folder/log" 2>&1; then
        passed=$((passed + 1))
    else
        [[ $outcome == unfit ]] && unfit=$((unfit + 1)) || faults=$((faults + 1))
        echo "$seed: $outcome: $(sed -n 's/.*error: //p' "$folder/log" | head -n 1 | cut -c 1-160)"
        [[ -z $keep ]] || { mkdir -p "$keep" && rm -rf "${keep:?}/$seed" && mv "$folder" "$keep/"; }
    fi
    rm -rf "$folder"
done
echo "$passed passed, $unfit did not fit, $faults faults"
((faults == 0 && passed >= 9 * unfit))
