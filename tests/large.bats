#!/usr/bin/env bats
# Programs that fill a chip, with ceilings on what they take. Lower a ceiling when a change makes room.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# fits_within PROGRAM TARGET STAGES CONTAINERS SRAMS TCAMS, and passes its own packets and invented ones.
fits_within() {
    local program=$PROGRAMS/large/$1.p4 summary
    passes_at_every_level "${program%.p4}.stf" "$program" --target "$2"
    invent_packets "$program" --target "$2" >invented.stf
    grep -q '^packet' invented.stf
    ir-run invented.stf out/temps/linked.ir

    summary=$(ir-report summary out/temps/linked.ir)
    echo "$summary"
    [[ $summary =~ ([0-9]+)/[0-9]+\ stages.*\ ([0-9]+)/[0-9]+\ containers,\ ([0-9]+)/[0-9]+\ SRAMs,\ ([0-9]+)/ ]]
    ((BASH_REMATCH[1] <= $3 && BASH_REMATCH[2] <= $4 && BASH_REMATCH[3] <= $5 && BASH_REMATCH[4] <= $6))
}

@test "an edge router fills the stages and memories of Tofino 1" {
    fits_within edge-router tofino 12 147 770 214
}

@test "the edge router takes little more than half of Tofino 2" {
    fits_within edge-router tofino2 13 103 786 214
}

@test "a mobile gateway fills the stages and memories of Tofino 2" {
    fits_within mobile-gateway tofino2 19 145 1254 355
}

@test "an aggregator fills the containers and stateful ALUs of Tofino 1" {
    fits_within aggregator tofino 12 213 223 0
}

@test "the aggregator fills the normal containers of Tofino 2" {
    fits_within aggregator tofino2 12 167 223 0
}

@test "bfas assembles the programs that fill each chip" {
    command -v bfas >/dev/null || skip "bfas is not on the path"
    compile "$PROGRAMS/large/edge-router.p4" --enable-bf-asm
    [[ -s out/pipe/tofino.bin ]]
    compile "$PROGRAMS/large/mobile-gateway.p4" --enable-bf-asm
    [[ -s out/pipe/tofino2.bin ]]
}
