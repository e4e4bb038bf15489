#!/usr/bin/env bats
# The rewrites that take stages off the critical path: each gains its stage, and changes no packet.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

@test "each program takes the stages that it states, and treats invented packets as its source does" {
    local program
    for program in "$PROGRAMS"/shorten/{,long/}*.p4; do
        echo "$program"
        lower "$program" --Wdisable=added-stage
        [[ $(stages placed.ir) == "$(directive stages "$program")" ]]
        ir-run --invent 300 midend.ir >invented.stf
        grep -q '^expect ' invented.stf
        ir-check linked.ir | ir-run invented.stf
        ir-prove -q midend.ir linked.ir
    done
}

@test "a limit on clauses turns the rewrites off" {
    lower "$PROGRAMS/shorten/privatise.p4" --max-clause 99 --Wdisable=added-stage
    [[ $(stages placed.ir) == 4 ]]
}

@test "the output is the same whether ir-opt or phv-alloc does the rewrites, in both flows" {
    local program
    for program in "$PROGRAMS"/shorten/*.p4; do
        echo "$program"
        lower "$program" --Wdisable
        phv-alloc clauses.ir | cmp - allocated.ir
        phv-alloc --trivial pipe.ir | mau-alloc | phv-alloc | mau-alloc >alternative.ir
        phv-alloc --trivial clauses.ir | mau-alloc | phv-alloc | mau-alloc | cmp - alternative.ir
    done
}

@test "pipefit writes the same assembly whether or not it keeps the IR on both sides of the rewrites" {
    compile "$PROGRAMS/shorten/privatise.p4" --Wdisable
    run -1 cmp <(ir-dump out/temps/pipe0/round1/clauses.ir) <(ir-dump out/temps/pipe0/round1/pipe.ir)
    pipefit --no-assemble --Wdisable -o plain "$PROGRAMS/shorten/privatise.p4"
    cmp {out,plain}/pipe/privatise.bfa
}

@test "clause-form leaves the rewrites undone, and a pipe without its mark is allocated as it is" {
    lower "$PROGRAMS/shorten/privatise.p4" --Wdisable
    ir-dump --json clauses.ir | jq 'del(.pipes[0].needs_shortening)' | ir-load | phv-alloc | mau-alloc >plain.ir
    (($(stages plain.ir) > $(stages placed.ir)))
    ir-run --invent 100 midend.ir >invented.stf
    clause-form plain.ir | ir-check | ir-run invented.stf
}

@test "only clause-form warns of an added stage, so its flags decide" {
    p4-parse "$PROGRAMS/cases/chain-in-action.p4" | ir-opt | ir-convert >converted.ir
    clause-form converted.ir 2>warnings >clauses.ir
    [[ $(grep -c 'added-stage' warnings) == 1 ]]
    run -1 clause-form --Werror=added-stage converted.ir
    ir-opt --Werror clauses.ir >/dev/null
    phv-alloc --Werror clauses.ir >/dev/null
}

@test "a cut whose stage the rewrites win back draws no warning" {
    p4-parse "$PROGRAMS/shorten/hoist.p4" | ir-opt | ir-convert >converted.ir
    clause-form --Werror=added-stage converted.ir >/dev/null
    # A limit on clauses turns the rewrites off.
    run -1 clause-form --Werror=added-stage --max-clause 99 converted.ir
}

@test "ir-opt refuses a pipe whose actions are not clauses" {
    p4-parse "$PROGRAMS/cases/chain-in-action.p4" | ir-convert >converted.ir
    refuses_in_one_line 'run clause-form first' ir-opt converted.ir
}

@test "a pressure hint leaves the rewrites on" {
    local program
    echo 'hints: [{kind: pressure, number: 4096}, {kind: live-pressure, number: 4096}]' >roomy.yaml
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
