#!/usr/bin/env bats
# IR that no tool could work on is refused as it is read. `make fuzz` found each of these edits crashing a tool.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# each_refused LEVEL PROGRAM reads lines of the message's words and a jq filter on the pipe.
each_refused() {
    local words filter
    lower "$PROGRAMS/$2"
    ir-dump --json "$1.ir" >valid.json
    while IFS='|' read -r words filter; do
        jq "def all_with(\$key): .. | objects | select(has(\$key)); .pipes[0] |= ($filter)" valid.json >edited.json
        refuses_in_one_line "$words" ir-load edited.json
    done
}

@test "a statement or an expression has only the members of its kind" {
    each_refused midend cases/tna-stack.p4 <<'CASES'
is malformed|.stacks[0].name as $stack | first(all_with("target")).stack = $stack
is malformed|.stacks[0].name as $stack | first(all_with("field")).stack = $stack
is malformed|first(all_with("kind") | select(.kind == "extract")).target = {op: "any", width: 8}
is malformed|first(all_with("target")).args = [{op: "any", width: 8}]
a kind that no header has|first(.fields[] | select(.name | endswith("_pad1"))).kind = "match"
the stack is malformed|.stacks[0].elements = []
another thread|.headers[0].fields[0] = first(.fields[] | select(.gress == "egress") | .id // .name)
CASES
}

@test "an extern has the parts of its kind, and is called as its kind allows" {
    each_refused pipe check/units.p4 <<'CASES'
only a register action has code|first(.externs[] | select(.setup)).body = [{kind: "exit"}]
the setup is malformed|first(.externs[] | select(.setup)).setup.width = 9
the program is absent|del(.externs[].program)
the program is absent or malformed|first(all_with("source")) += {source: "parameter", index: 3}
the type or the algorithm is absent|del(.externs[].spec.type)
is malformed|first(all_with("method")).method = "count"
needs an index|first(.externs[] | select(.setup) | .name) as $unit | first(.tables[] | select(.actions)).externs = [$unit]
is malformed|first(all_with("op") | select(.op == "result")).lo = 16384
is malformed|del(all_with("method").index)
is malformed|first(all_with("method")).results = [first(all_with("field"))]
another thread|first(.externs[] | select(.setup)).gress = "ghost"
out of place|(.fields[] | select(.header == null)).kind = "stateful"
CASES
}

@test "the parts of a placement agree with each other and with the program" {
    each_refused placed check/units.p4 <<'CASES'
the layout is absent|del(.placement.tables[].match)
the layout is absent|del(.placement.tables[].actions)
not one for each action|.placement.tables[].actions.codes = []
out of range|.placement.stage_count = 4000000000
a timing is of no stage|.placement.timings[].stage = 4000000000
`row` is 4000000000, but can be at most 15|all_with("row").row = 4000000000
`bytes` is 1000000, but|all_with("bus_byte").bus_byte = 0 | all_with("path").bytes = 1000000
a route is malformed|all_with("path") |= {path: "result", bytes: 1}
has no address|del(.placement.tables[].attached.meter_address?)
a container that the chip lacks|all_with("instruction").instruction.target = "none"
the parts of its kind|.placement.tables[].match.kind = "atcam"
CASES
}

@test "a lookup's pieces and formats suit its key, and a gateway has its unit" {
    each_refused placed cases/tna-stack.p4 <<'CASES'
a gateway's input cannot be|(all_with("inputs").inputs[]?.value) = {op: "any", width: 1}
lacks its unit or its crossbar|del(.placement.tables[].match.gateway.crossbar?)
CASES
    each_refused placed match/exact-packed.p4 <<'CASES'
a piece is of no key|all_with("bits").key = 40
do not agree|all_with("hashed").hashed.entries[].stored = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]
do not agree|all_with("hashed").memory.rows = []
CASES
}

@test "rows and dictionaries name parsers and containers that there are" {
    each_refused bundled externs/mirror.p4 <<'CASES'
there is no such parser|.bundle.parsers[0].parser = 5
a container that the chip lacks|all_with("extracts").extracts[0].container = "W500"
bits overrun their container|.bundle.deparsers[0].entries[0].when += {lo: 31, width: 8}
a session cannot be|first(.threads[].deparser.sets[]?).session = {op: "any", width: 10}
CASES
}

@test "code that no packet reaches, and an ordering of a table that is never applied, crash nothing" {
    lower "$PROGRAMS/match/exact-packed.p4"
    ir-dump --json allocated.ir |
        jq '.pipes[0] |= (.tables += [.tables[0] | .name = "idle"] | .allocation.orderings = [{before: "idle", after: .tables[0].name}])' |
        ir-load >ordered.ir
    refuses_in_one_line 'which it cannot precede' mau-alloc ordered.ir
    ir-dump --json pipe.ir |
        jq '.pipes[0] |= (.tables += [{name: "keyless", actions: [{name: "none", is_clause: true}]}] |
            .threads[0].control |= [{kind: "apply", table: "keyless", branches: [{kind: "hit", body: .}]}])' |
        ir-load | clause-form >cut.ir
    ir-check --quiet cut.ir
}

@test "an advance that no parser has the rows for is refused at once" {
    lower "$PROGRAMS/match/exact-packed.p4"
    ir-dump --json placed.ir |
        jq 'first(.pipes[0].states[].body[] | select(.kind == "advance")).value.value = "32w0xfffffff8"' |
        ir-load >far.ir
    run -3 clause-form far.ir
    [[ $output == *"takes more than the parser's 256 rows"* ]]
}

@test "a direct extern that no table owns does not crash P4Info" {
    p4-parse "$PROGRAMS/parser/port-data.p4" | ir-dump --json |
        jq '(.api.externs[].spec | select(.kind == "value-set")).is_direct = true' | ir-load >direct.ir
    api-emit p4info --p4runtime-force-std-externs direct.ir | grep -F InParser.known
}

@test "a header and its fields name each other" {
    local level
    for level in midend pipe; do
        each_refused $level cases/tna-stack.p4 <<'CASES'
not the header that lists it|del(first(.fields[] | select(.kind == "header" and .header)).header)
does not name it as its header|del(first(.fields[] | select(.kind == "valid" and .header)).header)
not the header that lists it|first(.headers[] | select(.fields | length > 1)).fields |= .[1:]
listed twice|first(.headers[] | select(.fields | length > 1)).fields |= . + .[:1]
CASES
    done
}

@test "a selector has its profile" {
    each_refused midend externs/action-selector.p4 <<<'no action profile|del(.externs[].uses)'
}
