#!/usr/bin/env bats
# Random programs. tests/sweep.sh runs any number of them.
load helpers

@test "a seed always gives the same program, and another seed another" {
    cd "$BATS_TEST_TMPDIR"
    "$BUILD/tests/generate" 7 first
    "$BUILD/tests/generate" 7 again
    "$BUILD/tests/generate" 8 other
    cmp first.p4 again.p4
    cmp first.stf again.stf
    run ! cmp -s first.p4 other.p4
}

@test "random programs agree at every level" {
    "$ROOT/tests/sweep.sh" 1 60
}

@test "random programs agree when each clause is replayed" {
    "$ROOT/tests/sweep.sh" 61 80 --xnack
}

@test "random programs agree on the chip model" {
    command -v bfas tofino_test_harness >/dev/null || skip "bfas and the chip model are not on the path"
    "$ROOT/tests/sweep.sh" --model 1 10
}
