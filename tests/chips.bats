#!/usr/bin/env bats
# Chip variants, each described by a YAML file alone.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# variant SED-SCRIPT writes chip.yaml: Tofino's description, changed so.
variant() {
    sed -e 's/^name: tofino/name: variant/' -e "$1" "$ROOT/libcommon/target/tofino.yaml" >chip.yaml
}

# Compiles PROGRAM, with any flags, and runs its packets. Prints the placement.
placement() {
    compile "$@" --Wdisable >&2 &&
        ir-check out/temps/linked.ir | ir-run "${1%.p4}.stf" >&2 &&
        ir-dump --json out/temps/linked.ir | jq '.pipes[0].placement'
}

@test "a unit that issues less cuts a clause, and so changes the schedule" {
    local program=$PROGRAMS/clauses/four-writes.p4
    placement "$program" >real.json
    variant 's/{name: container-alu, count: 224}/&\n  - {name: adder, count: 1}/
        s/\(operation: \(arithmetic\|logic\), unit:\) container-alu/\1 adder/'
    placement "$program" --chip chip.yaml >variant.json
    [[ $(jq .stage_count real.json) == 1 && $(jq .stage_count variant.json) == 2 ]]
    (($(jq '.tables | length' variant.json) >= $(jq '.tables | length' real.json) + 2))
}

@test "an itinerary's cycles decide how long a stage takes" {
    local program=$PROGRAMS/cases/plain-register.p4 total='[.timings[].cycles] | add'
    placement "$program" >real.json
    variant '/operation: register/s/cycles: 4/cycles: 9/'
    placement "$program" --chip chip.yaml >variant.json
    (($(jq "$total" variant.json) == $(jq "$total" real.json) + 5))
}

@test "a stage with fewer memories spreads a table over more stages" {
    local program=$PROGRAMS/match/counters-over-stages.p4
    placement "$program" >real.json
    printf '%s\n' 'name: small' 'base: tofino' 'stage: {tcam_columns: 1}' >chip.yaml
    placement "$program" --chip chip.yaml >variant.json
    [[ $(jq .stage_count real.json) == 2 && $(jq .stage_count variant.json) == 4 ]]
}

@test "a chip with too few stages does not hold the program" {
    printf '%s\n' 'name: short' 'base: tofino' 'stages: 1' >chip.yaml
    run -3 compile "$PROGRAMS/match/counters-over-stages.p4" --chip chip.yaml
    [[ $output == *"takes 2 stages, but the chip has 1"* ]]
}

@test "a chip that replays is compiled for as --xnack would" {
    local program=$PROGRAMS/clauses/own-source.p4
    printf '%s\n' 'name: replaying' 'base: tofino' 'replay: true' >chip.yaml
    compile "$program" --chip chip.yaml
    ir-run --replay "${program%.p4}.stf" out/temps/linked.ir
    p4-parse --chip chip.yaml "$program" | ir-convert >pipe.ir
    refuses_in_one_line 'run clause-form first' phv-alloc pipe.ir
}

@test "a faulty description is refused in one line" {
    local text words
    while IFS='|' read -r text words; do
        printf '%b\n' "$text" >chip.yaml
        refuses_in_one_line "$words" p4-parse --chip chip.yaml "$PROGRAMS/cases/plain-add.p4"
    done <<'CASES'
name: x\nbase: tofino9|must be tofino, tofino2, tofino2m or tofino2u
name: x\nbase: tofino\nstgaes: 3|chip.yaml:3:1: unknown key 'stgaes'
name: x\nbase: tofino\nstages: many|chip.yaml:3:9
name: x\nbase: tofino\nstages: 0|`stages` must lie between 1 and 32
name: x\nbase: tofino\nstage: {gateways: 17}|`stage.gateways` is 17, but must lie between 1 and 16
name: x\nbase: tofino\nunits: [{name: tcam, count: 1}]|needs an itinerary whose unit is in `units`
name: x\nbase: tofino\npipes: 0|`pipes` must lie between 1 and 4
name: x\nbase: tofino\nparser: {extractors: []}|`parser.extractors` must be the real chip's
name: x\nbase: tofino\nstateful: {has_division: true}|`stateful.has_division` must be the real chip's
name: x\nbase: tofino\ndeparser: {digest: {bytes: 1000}}|`deparser.digest.bytes` is 1000, but must lie between 1 and 47
name: x|lacks its `assembler`
CASES
}

@test "a program can tell the variants of Tofino 2 apart, and tofino2m has 12 stages" {
    printf '%s\n' '#define LOCALS @stage(__TOFINO2_VARIANT__ + 10) table t { key = { hdr.p.a : exact; } actions = { NoAction; } }' \
        '#define BODY t.apply();' "#include \"$PROGRAMS/cases/frame.p4\"" >"$BATS_TEST_TMPDIR/late.p4"
    compile "$BATS_TEST_TMPDIR/late.p4" --target tofino2
    [[ $(stages "$BATS_TEST_TMPDIR/out/temps/linked.ir") == 12 ]]
    run -3 compile "$BATS_TEST_TMPDIR/late.p4" --target tofino2m
    [[ $output == *"13 stages, but the chip has 12"* ]]
}
