#!/usr/bin/env bats
# ir-link: one numbering for several pipes, and relocations.
# shellcheck disable=SC1003,SC2016,SC2154 # literal dollars and backslashes; run sets $stderr
load helpers

setup_file() {
    local pipe
    cd "$BATS_FILE_TMPDIR" || return
    p4-parse -o midend.ir "$PROGRAMS/pipes/two.p4"
    for pipe in outer inner; do
        ir-opt midend.ir | ir-convert --pipe $pipe | clause-form | phv-alloc | mau-alloc | clause-form >$pipe.ir
    done
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.ir .
}

# edit PIPE FILTER changes that pipe's IR with jq.
edit() {
    ir-dump --json "$1.ir" | jq "$2" | ir-load >edited.ir
    mv edited.ir "$1.ir"
}

linked() {
    ir-link outer.ir inner.ir | ir-dump --json | jq -c "$1"
}

# add_types PIPE WIDTH... adds those types, and gives the last to the pipe's value set.
add_types() {
    local width
    for width in "${@:2}"; do
        edit "$1" "\"#$width\" as \$id | .types += [{id: \$id, width: $width}] |
            (.pipes[0].externs[] | select(.spec.kind == \"value-set\").spec.type) = \$id"
    done
}

# relocate SYMBOL ADDEND changes the record of the inner pipe's value set.
relocate() {
    edit inner "(.pipes[0].relocations[] | select(.kind == \"value-set-handle\")) += {symbol: \"$1\", addend: $2}"
}

# The kinds of the records in the IR on standard input.
records() {
    ir-dump --json | jq -r '[.pipes[0].relocations[]?.kind] | join(" ")'
}

@test "pipes link to the same bytes in any order, from files or from one stream" {
    ir-link outer.ir inner.ir >first.ir
    cat inner.ir outer.ir | ir-link | cmp - first.ir
    ir-check first.ir >/dev/null
}

@test "equal types become one" {
    add_types outer 1001
    add_types inner 1002 1001
    [[ $(linked '[.types[].width | select(. > 1000)]') == '[1001]' ]]
}

@test "clashing types get numbers of their own, and those that nothing uses are dropped" {
    add_types outer 1001 1002
    add_types inner 1001 1003
    [[ $(linked '[.types[].width | select(. > 1000)]') == '[1002,1003]' ]]
    [[ $(linked '.types as $types | [.pipes[].externs[] | select(.spec.kind == "value-set").spec.type as $id |
        $types[] | select(.id == $id).width]') == '[1002,1003]' ]]
}

@test "equal constant entries become one list, which serves each of its tables" {
    cp "$PROGRAMS/blocks.p4" .
    cat >twins.p4 <<'P4'
#include "blocks.p4"
header h_t { bit<8> a; bit<8> b; }
struct headers_t { h_t h; }
struct meta_t {}
PLAIN_INGRESS_PARSER
INGRESS {
    action set(bit<8> v) { hdr.h.b = v; }
    table first { key = { hdr.h.a : exact; } actions = { set; } const entries = { 1 : set(7); } }
    table second { key = { hdr.h.b : exact; } actions = { set; } const entries = { 7 : set(9); } }
    apply { FORWARD; first.apply(); second.apply(); }
}
PLAIN_INGRESS_DEPARSER PLAIN_EGRESS
Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser()) left;
Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser()) right;
Switch(left, right) main;
P4
    compile twins.p4
    [[ $(ir-dump --json out/temps/midend.ir | jq '.entries.tables | length') == 4 ]]
    [[ $(ir-dump --json out/temps/linked.ir | jq -c '[.entries.tables[].other_tables | length]') == '[1,1]' ]]
    diff <(ir-dump --pipe left out/temps/linked.ir | grep ' : .*set(') <(ir-dump --pipe right out/temps/linked.ir | grep ' : .*set(')
    ir-run --invent 50 out/temps/midend.ir >invented.stf
    ir-run invented.stf out/temps/linked.ir
}

@test "each tool makes the records that it needs, and the later ones carry them" {
    ir-convert --pipe inner midend.ir | clause-form | ir-opt | phv-alloc >allocated.ir
    [[ $(records <allocated.ir) == pipe-index ]]
    [[ $(mau-alloc allocated.ir | records) == 'pipe-index hash-handle' ]]
    [[ $(records <inner.ir) == 'pipe-index hash-handle value-set-handle' ]]
    ir-dump --json allocated.ir | jq '.pipes[0].relocations[0].addend = 2' | ir-load | mau-alloc | clause-form >inner.ir
    [[ $(linked '[.pipes[] | .index // 0]') == '[0,3]' ]]
}

@test "a place without a record takes its own symbol" {
    ir-link outer.ir inner.ir >recorded.ir
    edit inner '.pipes[0].relocations |= map(select(.kind != "hash-handle"))'
    ir-link outer.ir inner.ir | cmp - recorded.ir
    edit inner 'del(.pipes[0].relocations)'
    ir-link outer.ir inner.ir | cmp - recorded.ir
}

@test "each kind of relocation is applied" {
    [[ $(linked '[.pipes[] | [.name, .index // 0, .relocations]]') == '[["outer",0,null],["inner",1,null]]' ]]
    [[ $(linked '[.pipes[].externs[] | select(.spec.kind == "value-set").handle]') == '[511,510]' ]]
    [[ $(linked '[.pipes[].externs[] | select(.api and .spec.algorithm).handle]') == "[$((0x08000000)),$((0x08000001))]" ]]
}

@test "an addend is added" {
    relocate inner.InParser.ignored_ports -10
    [[ $(linked '[.pipes[].externs[] | select(.spec.kind == "value-set").handle]') == '[511,500]' ]]
    ir-link outer.ir inner.ir | asm-emit --pipe inner | grep 'handle: 500$'
}

@test "an undefined symbol is an error that names it and its place" {
    relocate nowhere 0
    run -1 ir-link outer.ir inner.ir
    [[ $output == *'`nowhere` is undefined'*'handle of inner.InParser.ignored_ports'* ]]
}

@test "a value too wide for its place is an error that names both" {
    relocate outer.InParser.ignored_ports 1
    run -1 ir-link outer.ir inner.ir
    [[ $output == *'`outer.InParser.ignored_ports` gives 512'*'handle of inner.InParser.ignored_ports'* ]]
}

@test "a pipe that is missing, given twice or of another program is refused" {
    run -2 ir-link outer.ir
    [[ $output == *'`inner` is missing'* ]]
    run -2 ir-link outer.ir outer.ir inner.ir
    [[ $output == *'`outer` is given twice'* ]]
    edit inner '.api.program = "other"'
    run -2 ir-link outer.ir inner.ir
    [[ $output == *'different programs'* ]]
}
