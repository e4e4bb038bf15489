#!/usr/bin/env bats
# The ways in which fields come to share containers.
load helpers

CROWDED=$PROGRAMS/crowded

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

compile_crowded() {
    compile "$CROWDED/idle-words.p4" --chip "$CROWDED/few-containers.yaml" "$@"
}

@test "headers that are never valid at once share bits, though an action swaps one for the other" {
    compile "$CROWDED/tunnel.p4"
    [[ $(containers_of hdr.old.address out/temps/linked.ir) == "$(containers_of hdr.new.address out/temps/linked.ir)" ]]
}

@test "fields are cleared late and idle containers wait in dark ones, where nothing less would fit" {
    compile_crowded
    ir-dump out/temps/linked.ir >linked.txt
    grep -q 'second\.w0 = 0;' linked.txt
    grep -Eq '^ +DW[0-9]+ .*hdr\.p\.a[$]spill' linked.txt
    ir-run "$CROWDED/idle-words.stf" out/temps/linked.ir
}

@test "reports call clearings and spills by name, and snapshots follow a spilled field" {
    compile_crowded
    ir-report why out/temps/linked.ir | grep 'the clearing of first\.w0 and 3 more'
    ir-report tables out/temps/linked.ir | grep -E 'is the return of hdr\.p\.'
    ir-report html out/temps/linked.ir | grep -cE '"spill of hdr\.p\.'
    ir-dump out/temps/linked.ir | grep -E '^table .*, the spill of hdr\.p\.'
    grep -E 'hdr\.p\.a: \{ stage 0\.\.[0-9]+: (W[0-9]+), stage [0-9.]+: DW[0-9]+, stage [0-9]+\.\.20: \1 \}' out/pipe/*.bfa
}

@test "a chip with room has neither" {
    compile "$CROWDED/idle-words.p4"
    [[ $(ir-dump --json out/temps/linked.ir | jq '[.pipes[0].tables[] | select(.is_housekeeping)] | length') == 0 ]]
}

@test "spills come out right on the chip model" {
    hash bfas jbay_test_harness 2>/dev/null || skip "bfas and the chip model are not on the path"
    compile_crowded --enable-bf-asm
    cd out/pipe
    run -0 jbay_test_harness -l . "$CROWDED/idle-words.stf" </dev/null
    [[ $output != *expected* && $output != *"not seen"* ]]
}
