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
    hash bfas tofino_test_harness 2>/dev/null || skip "bfas and the chip model are not on the path"
    "$ROOT/tests/sweep.sh" --model 1 10
}

# Prints how many stages the seed's program takes in this spelling, once it has passed the packets of test.stf.
stages_when_spelt() {
    "$BUILD/tests/generate" "$1" program "$2" &&
        compile program.p4 --Wdisable >&2 &&
        ir-run test.stf out/temps/linked.ir >&2 &&
        stages out/temps/linked.ir
}

@test "equivalent spellings take the same number of stages" {
    cd "$BATS_TEST_TMPDIR"
    local seed spelling expected changed=0
    for seed in {1..20}; do
        "$BUILD/tests/generate" "$seed" plain
        p4-parse plain.p4 | ir-run --record plain.stf >test.stf
        expected=$(stages_when_spelt "$seed" plain)
        for spelling in swapped negated temporary; do
            echo "seed $seed, $spelling"
            [[ $(stages_when_spelt "$seed" "$spelling") == "$expected" ]]
            cmp -s plain.p4 program.p4 || changed=$((changed + 1))
        done
    done
    ((changed >= 40))
}

@test "tangles of tables find a placement on both chips" {
    "$ROOT/tests/sweep.sh" 1000000 1000009 | grep '^10 passed'
    "$ROOT/tests/sweep.sh" 1000010 1000019 --target tofino2 | grep '^10 passed'
}

@test "random programs agree on Tofino 2" {
    "$ROOT/tests/sweep.sh" 1 20 --target tofino2
}
