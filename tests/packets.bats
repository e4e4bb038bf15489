#!/usr/bin/env bats
# Every program with a packet test: at each level in ir-run, and on the chip model where that is installed.
load helpers

programs_with_packets() {
    find "$PROGRAMS/$1" -name '*.stf' | sort | sed 's/\.stf$/.p4/'
}

run_at_every_level() {
    passes_at_every_level "${1%.p4}.stf" "$@"
}

run_on_model() {
    local pipe log harness=tofino_test_harness
    [[ $(directive model "$1") != no* ]] || return 0
    [[ $(directive flags "$1") != *tofino2* ]] || harness=jbay_test_harness
    # bfas cuts a value that is too wide for its register, and says so only in this log. It makes a counter's
    # step negative itself, when the stack is popped.
    log=$(compile "$1" --enable-bf-asm -Xassembler -Tubits.h:1 2>&1) || return
    if grep 'out of range' <<<"$log" | grep -v ctr_amt_idx; then return 1; fi
    if grep '\.bfa:[0-9]*: warning' <<<"$log" | grep -vEf "$ROOT/tests/harmless-warnings.txt"; then return 1; fi
    pipe=$(dirname "$(find "$BATS_TEST_TMPDIR/out" -name context.json | sort | head -1)")
    log=$(cd "$pipe" && "$harness" -l "$pipe" "${1%.p4}.stf" 2>&1 </dev/null) || return
    rm -rf "$BATS_TEST_TMPDIR/out"
    # The harness can exit 0 after a failed check.
    if grep -E 'mismatch from expected|than expected|unexpected packet|not seen' <<<"$log"; then return 1; fi
}

# each_program CHECK AREA
each_program() {
    local program failed=() count=0
    while read -r program; do
        count=$((count + 1))
        "$1" "$program" || failed+=("${program#"$PROGRAMS"/}")
    done < <(programs_with_packets "$2")
    echo "failed: ${failed[*]}"
    ((count > 0 && ${#failed[@]} == 0))
}

@test "packets come out right at every level" {
    each_program run_at_every_level .
}

run_on_tofino2() {
    run_at_every_level "$1" --target tofino2
}

@test "the parsers and deparsers of Tofino 1's tests work on Tofino 2 too" {
    each_program run_on_tofino2 parser
    each_program run_on_tofino2 deparser
}

@test "packets come out right on the chip model" {
    hash bfas tofino_test_harness 2>/dev/null || skip "bfas and the chip model are not on the path"
    each_program run_on_model .
}
