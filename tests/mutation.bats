#!/usr/bin/env bats
# ir-prove on random mutants of linked IR. `make mutants` tries many more.
load helpers

mutate_programs() {
    run -0 "$ROOT/tests/mutation/run.sh" 1 30 "${@/#/$PROGRAMS/}"
    [[ $output =~ \ [1-9][0-9]*\ refuted.*\ [1-9][0-9]*\ proved,\ 0\ faults$ ]]
}

# spoil PROGRAM STATUS WORDS FILTER: the linked IR is proved, but not once jq has changed its first pipe. STATUS
# is a pattern.
spoil() {
    local temps=$BATS_TEST_TMPDIR/out/temps spoilt=$BATS_TEST_TMPDIR/spoilt.ir
    compile "$1" --Wdisable
    ir-prove "$temps"/{midend,linked}.ir
    ir-dump --json "$temps/linked.ir" | jq ".pipes[0] |= ($4)" | ir-load >"$spoilt"
    run ir-prove "$temps/midend.ir" "$spoilt"
    echo "$output"
    [[ $status =~ ^$2$ && $output == *"$3"* ]]
}

# two_tables BODY leaves two.p4, in which both tables write `g`, and the second matches `h`.
two_tables() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >two.p4 <<P4
#define LOCALS \\
    action one() { hdr.p.g = 1; $1 } \\
    action two() { hdr.p.g = 2; } \\
    table first { key = { hdr.p.a : ternary; } actions = { one; } default_action = one; } \\
    table second { key = { hdr.p.h : ternary; } actions = { two; } default_action = two; }
#define BODY if (first.apply().hit) { second.apply(); }
#include "$PROGRAMS/cases/frame.p4"
P4
}

@test "no mutant for Tofino 1 is proved that a packet test tells apart" {
    mutate_programs action/hashes.p4 cases/plain-register.p4 cases/plain-table.p4
}

@test "no mutant for Tofino 2 is proved that a packet test tells apart" {
    mutate_programs tofino2/clots.p4 tofino2/counter-stack.p4 tofino2/learning.p4
}

@test "a stage that does not wait for what it matches is not proved" {
    two_tables 'hdr.p.h = 7;'
    spoil two.p4 3 'the key of table In.second' '(.placement.timings[] | select(.stage == 1)).dependency = "action"'
}

@test "two tables that write one container in one stage are refuted" {
    two_tables ''
    spoil two.p4 1 "the packet's bytes" '.placement.tables[-1] |= (.stage = 0 | .number = 5 |
        .match.key[0].position += 22 | .match.tcam_words[0].group += 4)'
}

@test "what no packet test of the simulator's can show is still not proved" {
    local memory='.placement.tables[].attached.memories[]?'
    spoil "$PROGRAMS/externs/register-setting.p4" 2 'the initial value' '(.externs[].setup // empty).initial_lo = 9'
    spoil "$PROGRAMS/cases/plain-register.p4" 3 'the inputs of' "($memory).swaps_inputs |= not"
    spoil "$PROGRAMS/cases/compare-fields.p4" 3 'the inputs of gateway' \
        '(.placement.tables[].match.gateway.crossbar.bytes[0]? // empty).mask = 0'
    spoil "$PROGRAMS/match/proxy-hash.p4" 3 'the proxy hash' '(.placement.tables[].match.proxy // empty).columns |= .[1:]'
    spoil "$PROGRAMS/cases/plain-table.p4" 3 'the layout of the entries' \
        '(.placement.tables[].match.hashed // empty).words[0].entries |= .[1:]'
}

@test "a call's address and its program's slot are those of the table" {
    spoil "$PROGRAMS/stateful/result-and-zeros.p4" 3 'the call to' \
        '(.placement.tables[].attached.meter_address // empty).kind = "direct"'
    spoil "$PROGRAMS/stateful/many-actions.p4" 3 'undecided' '(.externs[].program // empty).slot = 0'
}

@test "a parser that mishandles a short packet is not proved" {
    local program=$PROGRAMS/tofino2/bounded-loop.p4
    spoil "$program" '[13]' 'the length that the parser needs' '.bundle.parsers[1].states[-1].rows[0].needs = 56'
    spoil "$PROGRAMS/cases/plain-add.p4" '[13]' 'whether the packet is dropped' '.bundle.parsers[0].error = "H20"'
}

@test "parsers that branch on a checksum's verdict are compared" {
    cd "$BATS_TEST_TMPDIR"
    local mark
    for mark in 1 2; do
        sed -e 's/^    state start {$/Checksum() sum; &/' -e 's/^        BODY$/hdr.p.a = md.t;/' \
            -e "/md = { 0, 0 };/a sum.add(hdr.p); transition select(sum.verify()) { true : bad; default : accept; } }" \
            -e "/md = { 0, 0 };/a state bad { md.t = $mark;" "$PROGRAMS/cases/frame.p4" >marks.p4
        p4-parse --Wdisable marks.p4 >$mark.ir
    done
    ir-prove 1.ir 1.ir
    run -1 ir-prove 1.ir 2.ir
}
