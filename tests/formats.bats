#!/usr/bin/env bats
# The files in formats/1 are of format version 1, which every release must open. Never change or remake them.
load helpers

SAMPLES=$ROOT/tests/formats/1

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

@test "the schema has only grown at the ends of its records and choices" {
    awk -f "$ROOT/tests/formats/members.awk" "$ROOT"/include/pipefit/schema/*.def >members.txt
    run -1 grep -vxFf members.txt "$SAMPLES/members.txt"
}

@test "IR of each level still passes its checks and its packets" {
    local file name count=0
    for file in "$SAMPLES"/*.ir; do
        name=${file##*/}
        ir-check "$file" | ir-run "$SAMPLES/${name%%.*}.stf"
        count=$((count + 1))
    done
    ((count == 9))
}

@test "the compiler goes on from each level" {
    ir-opt "$SAMPLES/nat.midend.ir" | ir-convert | clause-form | phv-alloc | mau-alloc | clause-form >1.ir
    phv-alloc "$SAMPLES/nat.pipe.ir" | mau-alloc | clause-form >2.ir
    mau-alloc "$SAMPLES/nat.allocated.ir" | clause-form >3.ir
    clause-form "$SAMPLES/nat.placed.ir" >4.ir
    local file
    for file in [1-4].ir "$SAMPLES/nat.bundled.ir"; do
        ir-link "$file" | ir-check | ir-run "$SAMPLES/nat.stf"
    done
    asm-emit "$SAMPLES/nat.linked.ir" | grep -q '^stage 0 ingress:'
    api-emit bfrt "$SAMPLES/nat.linked.ir" | jq -e '.tables | length > 0'
}

@test "a selector's narrow pointer is widened as its file opens" {
    asm-emit "$SAMPLES/action-selector.linked.ir" | grep -Fx '      meter_addr(1): 24..33'
}

@test "a description of Tofino 2 without the later keys gets the real chip's" {
    echo '{name: old, base: tofino2, deparser: {masks_digests: false, accounting_buses: 0}}' >old.yaml
    compile "$PROGRAMS/cases/plain-table.p4" --chip old.yaml
    ir-dump --json out/temps/linked.ir | jq -e '.variant.deparser | .masks_digests and .accounting_buses == 4'
}

@test "IR as text says the same as its bytes" {
    ir-load "$SAMPLES/nat.linked.yaml" | ir-dump --json >loaded.json
    ir-dump --json "$SAMPLES/nat.linked.ir" | cmp - loaded.json
}

@test "a hint file with every kind is read, and heeded" {
    compile "$PROGRAMS/clauses/four-writes.p4" --hints "$SAMPLES/hints.yaml" --Wdisable
    [[ $(containers_of hdr.p.k out/temps/linked.ir) == W* ]]
    ir-run "$PROGRAMS/clauses/four-writes.stf" out/temps/linked.ir
}

@test "a whole chip description and a variant are read" {
    local chip
    for chip in whole:11 variant:7; do
        compile "$PROGRAMS/cases/plain-table.p4" --chip "$SAMPLES/${chip%:*}-chip.yaml"
        [[ $(ir-dump --json out/temps/linked.ir | jq .variant.stages) == "${chip#*:}" ]]
        ir-run "$PROGRAMS/cases/plain-table.stf" out/temps/linked.ir
    done
}
