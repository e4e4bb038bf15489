#!/usr/bin/env bats
# The rewrites that take stages off the critical path: each gains its stage, and changes no packet.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

@test "each program takes the stages that it states, and treats invented packets as its source does" {
    local program
    for program in "$PROGRAMS"/shorten/*.p4; do
        echo "$program"
        lower "$program" --Wdisable=added-stage
        [[ $(stages placed.ir) == "$(directive stages "$program")" ]]
        ir-run --invent 300 midend.ir >invented.stf
        grep -q '^expect ' invented.stf
        ir-check linked.ir | ir-run invented.stf
    done
}

@test "a limit on clauses turns the rewrites off" {
    lower "$PROGRAMS/shorten/privatise.p4" --max-clause 99 --Wdisable=added-stage
    [[ $(stages placed.ir) == 4 ]]
}

@test "the rewrites are ir-opt's, and the pipeline is right without them" {
    lower "$PROGRAMS/shorten/privatise.p4" --Wdisable
    ir-opt midend.ir | ir-convert | clause-form --Wdisable | phv-alloc | mau-alloc >plain.ir
    (($(stages plain.ir) > $(stages placed.ir)))
    ir-run --invent 100 midend.ir >invented.stf
    clause-form plain.ir | ir-check | ir-run invented.stf
}

@test "a pipe that does not fit without the rewrites is told of ir-opt" {
    p4-parse "$PROGRAMS/shorten/privatise.p4" | ir-opt | ir-convert | clause-form --Wdisable >clauses.ir
    phv-alloc clauses.ir >plain.ir
    run -3 mau-alloc --stages 1 plain.ir
    [[ $output == *'run it between clause-form and phv-alloc'* ]]
    ir-opt --Wdisable clauses.ir | phv-alloc >optimised.ir
    run -3 mau-alloc --stages 1 optimised.ir
    [[ $output != *ir-opt* ]]
}

@test "ir-opt refuses a pipe whose actions are not clauses" {
    p4-parse "$PROGRAMS/cases/chain-in-action.p4" | ir-convert >converted.ir
    refuses_in_one_line 'run clause-form first' ir-opt converted.ir
}

@test "a pressure hint leaves the rewrites on" {
    local program
    echo 'hints: [{kind: pressure, number: 4096}]' >roomy.yaml
    for program in "$PROGRAMS"/shorten/*.p4; do
        echo "$program"
        lower "$program" --hints roomy.yaml --Wdisable
        [[ $(stages placed.ir) == "$(directive stages "$program")" ]]
    done
}

@test "the rewrites keep to a pressure hint, and change no packet under it" {
    local program
    echo 'hints: [{kind: pressure, number: 1}]' >tight.yaml
    for program in "$PROGRAMS"/shorten/*.p4; do
        echo "$program"
        lower "$program" --hints tight.yaml --Wdisable
        ir-dump --json pipe.ir |
            jq -e '[.pipes[0].tables[].actions[]? | [.body[]?.target.field | strings | select(test("^(hdr|md)[.]"))] | length] | max == 1'
        ir-run --invent 100 midend.ir >invented.stf
        ir-check linked.ir | ir-run invented.stf
    done
}
