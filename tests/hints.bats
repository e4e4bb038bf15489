#!/usr/bin/env bats
# Hint files: what each kind does, and how a faulty one is refused.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# hinted PROGRAM [HINT] compiles it, runs its packets, and leaves the result in linked.ir.
hinted() {
    echo "hints: [${2-}]" >hints.yaml
    compile "$PROGRAMS/$1.p4" --hints hints.yaml --Wdisable=added-stage
    ir-check out/temps/linked.ir | tee linked.ir | ir-run "$PROGRAMS/$1.stf"
}

# What the actions of this table do themselves, as JSON.
body_of() {
    ir-dump --json linked.ir | jq -c --arg table "$1" '[.pipes[0].tables[] | select(.name == $table).actions[].body[]?]'
}

@test "keep-apart and no-overlay part two fields that would share a container" {
    hinted clauses/dying-source
    [[ $(containers_of md.t linked.ir) == "$(containers_of md.u linked.ir)" ]]
    hinted clauses/dying-source '{kind: keep-apart, fields: [md.t, "ingress::md.u"]}'
    [[ $(containers_of md.t linked.ir) != "$(containers_of md.u linked.ir)" ]]
    hinted clauses/dying-source '{kind: no-overlay, fields: [md.t]}'
    [[ $(containers_of md.t linked.ir) != "$(containers_of md.u linked.ir)" ]]
}

@test "container-size chooses a field's containers" {
    hinted clauses/four-writes '{kind: container-size, fields: [hdr.p.k], number: 32}'
    [[ $(containers_of hdr.p.k linked.ir) == W* ]]
    hinted clauses/four-writes '{kind: container-size, fields: [hdr.p.k], number: 8}'
    [[ $(containers_of hdr.p.k linked.ir) == B* ]]
}

@test "split-action moves a write out of a table's own clause" {
    hinted clauses/four-writes
    [[ $(body_of In.t) == *'"target":{"op":"field","width":32,"field":"hdr.p.c"}'* ]]
    hinted clauses/four-writes '{kind: split-action, table: In.t, fields: [hdr.p.c]}'
    [[ $(body_of In.t) != *'"target":{"op":"field","width":32,"field":"hdr.p.c"}'* ]]
}

@test "a hint for another pipe changes nothing" {
    hinted clauses/dying-source '{kind: no-overlay, pipe: other, fields: [md.t]}'
    [[ $(containers_of md.t linked.ir) == "$(containers_of md.u linked.ir)" ]]
}

@test "a hint that names what the program lacks draws a warning" {
    run -0 hinted clauses/four-writes '{kind: no-overlay, fields: [md.nothing]}'
    [[ $output == *"md.nothing"*"[unknown-hint]"* ]]
    run -0 hinted clauses/four-writes '{kind: split-action, table: In.nothing, fields: [hdr.p.c]}'
    [[ $output == *"In.nothing"*"[unknown-hint]"* ]]
}

@test "a faulty hint file is refused in one line" {
    local text words
    p4-parse "$PROGRAMS/cases/plain-add.p4" | ir-convert >pipe.ir
    while IFS='|' read -r text words; do
        printf '%b\n' "$text" >hints.yaml
        refuses_in_one_line "$words" phv-alloc --hints hints.yaml pipe.ir
    done <<'CASES'
hints: [{kind: keep-close}]|hints.yaml:1:16
hints: [{kind: pack}]|hint 1 lacks its `fields`
hints: [{kind: pack, field: [a]}]|unknown key 'field'
hints: [{kind: container-size, fields: [a], number: 12}]|8, 16 or 32
hints: [{kind: pack|not valid YAML
hints: a\xff|`hints` takes a list
? a\n:\t- b|cannot use tab
hints: &aaaaaaaaaaaaaaaaaaaaaaaa\x01|not valid YAML
CASES
    refuses_in_one_line 'missing.yaml' phv-alloc --hints missing.yaml pipe.ir
}
