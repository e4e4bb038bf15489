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

# relocate KIND SYMBOL ADDEND gives the inner pipe's value set that record alone.
relocate() {
    edit inner ".pipes[0] |= (.relocations = [{kind: \"$1\", symbol: \"$2\", addend: $3,
        unit: (.externs[] | select(.spec.kind == \"value-set\") | .id // .name)}])"
}

@test "pipes link to the same bytes in any order, from files or from one stream" {
    ir-link outer.ir inner.ir >first.ir
    cat inner.ir outer.ir | ir-link | cmp - first.ir
    ir-check first.ir >/dev/null
}

@test "equal types become one, and clashing ones get numbers of their own" {
    local before
    before=$(linked '.types | length')
    add_types outer 1001 1002
    add_types inner 1001 1003
    (($(linked '.types | length') == before + 3))
    [[ $(linked '.types as $types | [.pipes[].externs[] | select(.spec.kind == "value-set").spec.type as $id |
        $types[] | select(.id == $id).width]') == '[1002,1003]' ]]
}

@test "each kind of relocation is applied" {
    [[ $(linked '[.pipes[] | [.name, .index // 0, .relocations]]') == '[["outer",0,null],["inner",1,null]]' ]]
    [[ $(linked '[.pipes[].externs[] | select(.spec.kind == "value-set").handle]') == '[511,510]' ]]
    [[ $(linked '[.pipes[].externs[] | select(.api and .spec.algorithm).handle]') == "[$((0x08000000)),$((0x08000001))]" ]]
}

@test "an addend is added" {
    relocate value-set-handle inner.InParser.ignored_ports -10
    [[ $(linked '[.pipes[].externs[] | select(.spec.kind == "value-set").handle]') == '[511,500]' ]]
}

@test "an undefined symbol is an error that names it and its place" {
    relocate value-set-handle nowhere 0
    run -1 ir-link outer.ir inner.ir
    [[ $output == *'`nowhere` is undefined'*'handle of inner.InParser.ignored_ports'* ]]
}

@test "a value too wide for its place is an error that names both" {
    relocate value-set-handle outer.InParser.ignored_ports 1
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
