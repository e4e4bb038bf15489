#!/usr/bin/env bats
# Tofino 2's stages: chains of tables side by side, their tags, and mocha containers.
load helpers

FORKS=$PROGRAMS/tofino2/long-branches.p4

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# breaks RULE FILTER: ir-check names the rule once jq has changed the linked IR.
breaks() {
    ir-dump --json out/temps/linked.ir | jq "$2" | ir-load >broken.ir
    run -2 ir-check --quiet broken.ir
    [[ $output == *"[$1]"* ]]
}

@test "far successors take every tag, and then the pointer" {
    compile "$FORKS"
    [[ $(stages out/temps/linked.ir) == 4 ]]
    [[ $(ir-dump --json out/temps/linked.ir | jq -c '[.pipes[0].placement.tables[].long_branch | values] | sort') == \
        '[1,2,3,4,5,6,7,8]' ]]
}

@test "ir-check names a tag that two branches use at once" {
    compile "$FORKS"
    breaks long-branch '(.pipes[0].placement.tables[] | select(.long_branch)).long_branch = 1'
}

@test "ir-check names a mocha container that is matched without a wait" {
    cat >late.p4 <<P4
#define LOCALS action put(bit<32> v) { hdr.p.a = hdr.p.a + v; } \\
    @stage(1) table t { key = { hdr.p.k : exact; } actions = { put; } }
#define BODY t.apply();
#include "$PROGRAMS/cases/frame.p4"
P4
    compile late.p4 --target tofino2
    [[ $(containers_of hdr.p.k out/temps/linked.ir) == M* ]]
    breaks stage-dependency '(.pipes[0].placement.timings[] | select(.stage == 1)).dependency = "action"'
}

@test "prediction powers the tables that control comes to from an earlier stage" {
    compile "$PROGRAMS/tofino2/powering.p4"
    grep -q mpr_glob_exec_lut out/pipe/powering.bfa
    grep -q mpr_long_brch_lut out/pipe/powering.bfa
    [[ $(ir-dump --json out/temps/linked.ir | jq -c '[.pipes[0].placement.tables[] | select(.is_always_powered).name]') == \
        '["In.first"]' ]]
    breaks unpowered 'del(.pipes[0].placement.tables[].powers)'
}

@test "a statement that every packet runs takes no logical table" {
    compile "$PROGRAMS/tofino2/powering.p4"
    grep -q always_run_action out/pipe/powering.bfa
    breaks always-run '(.pipes[0].placement.tables[] | select(.is_bare)).actions.codes[0].address = 5'
}

@test "dumps and reports show the always-run action and what is powered" {
    compile "$PROGRAMS/tofino2/powering.p4"
    ir-dump out/temps/linked.ir >linked.txt
    grep -E '^ +0\.- ingress .*, in the always-run action$' linked.txt
    grep -E '^ +powers In\.near$' linked.txt
    ir-dump --dependencies --json out/temps/linked.ir | jq -e '[.. | .logical_table_id? | values] | length == 4 and max < 16'
    ir-dump --dependencies --json out/temps/linked.ir | jq -e '[.. | .placement? | values | has("logical_table_id")] | all'
    ir-report tables out/temps/linked.ir >tables.txt
    grep -F '| always-run |' tables.txt
    grep -x 'Number of tables allocated: 4' tables.txt
    ir-report power out/temps/linked.ir >power.txt
    grep -E 'In\.first .* always$' power.txt
    grep -E 'In\.near .* by prediction$' power.txt
    # The last stage's gresses differ in length, so its predictions cannot be trusted.
    grep -E 'In\.far .* always$' power.txt
}

@test "an action compares in one step where the chip can" {
    compile "$PROGRAMS/tofino2/comparisons.p4"
    [[ $(stages out/temps/linked.ir) == 2 ]]
    breaks comparison '(.. | objects | select(.opcode == "compare")).truth = 7'
}
