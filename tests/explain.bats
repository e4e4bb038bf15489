#!/usr/bin/env bats
# mau-alloc --explain: why a table has its stage.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >program.p4 <<P4
#include "$PROGRAMS/tables.p4"
INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_d(bit<32> v) { hdr.r.d = v; }
    action set_mac(bit<48> v) { hdr.r.mac = v; }
    table first { key = { hdr.k.d : ternary; } actions = { set_a; } size = 12288; }
    table dependent { key = { hdr.r.a : exact; } actions = { set_d; } }
    table crowded_out { key = { hdr.k.d : ternary; } actions = { set_mac; } }
    apply { FORWARD; first.apply(); dependent.apply(); crowded_out.apply(); }
}
TABLES_MAIN
P4
    lower program.p4
}

@test "a table that waits for a dependency is told on which table and field" {
    mau-alloc --explain In.dependent allocated.ir 2>why.txt | cmp - placed.ir
    cat why.txt
    grep -E 'stage 0 +match dependency on In.first, which ends in stage 0: .*hdr.r.a' why.txt
    grep -E 'stage 1 +placed' why.txt
}

@test "a table that waits for a resource is told which" {
    mau-alloc --explain In.crowded_out allocated.ir 2>why.txt | cmp - placed.ir
    cat why.txt
    grep -E 'stage 0 +not enough .*TCAM' why.txt
    grep -E 'stage 1 +placed' why.txt
}

@test "a split table's late start is blamed on an earlier stage, not on its own" {
    sed -i 's/actions = { set_mac; }/& size = 16384;/' program.p4
    lower program.p4
    ir-report why placed.ir | tee why.txt
    grep -E 'stages 1-2 +table In.crowded_out' why.txt
    grep -E 'ready in stage 0, but stage 0 has not enough .*TCAM' why.txt
}

@test "an unknown table is refused with the names of the others" {
    refuses_in_one_line In.crowded_out mau-alloc --explain absent allocated.ir
}
