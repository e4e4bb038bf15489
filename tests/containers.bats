#!/usr/bin/env bats
# Programs that phv-alloc could refuse, or make longer than their dependencies, by its choice of containers.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# takes_at_most STAGES PROGRAM FLAG..., and is proved to do what its source says.
takes_at_most() {
    compile "$PROGRAMS/containers/$2.p4" "${@:3}"
    ir-prove -q out/temps/midend.ir out/temps/linked.ir
    (($(stages out/temps/linked.ir) <= $1))
}

@test "the parser may spoil the bits of a field that are overwritten before they are read" {
    takes_at_most 12 parsed-then-overwritten
}

@test "a field is cut where the parser's bits end, though a header's whole bytes are moved to it" {
    takes_at_most 2 parsed-and-widened
    takes_at_most 2 parsed-and-widened --target tofino2
}

@test "a mirror's session may be a slice of a wider field" {
    takes_at_most 1 session-in-slice
    takes_at_most 2 session-in-slice '-DSESSION=md.session[12:3]'
}

@test "a register's input that starts in mid-byte is aligned by a copy through the hash path" {
    takes_at_most 2 unaligned-register-inputs
}

@test "flags that one action gathers go through the hash path, so that their tables share a stage" {
    takes_at_most 2 gathered-flags
    takes_at_most 2 gathered-flags --target tofino2
}

@test "the writers of overlaid headers are spread evenly over a group's containers" {
    takes_at_most 5 exclusive-writes
    takes_at_most 5 exclusive-writes --target tofino2
}

@test "tables that fill several stages anyway may share containers" {
    takes_at_most 7 byte-writers
}

@test "a copy that a flexible header's layout causes draws a hint, and the next round is a stage shorter" {
    takes_at_most 2 flexible-comparison
    grep 'kind: repack-header' out/temps/pipe0/round1/phv-hints.yaml
    [[ $(stages out/temps/pipe0/round1/placed.ir) == 3 ]]
    grep '^round2: hints (1 repack-header): 2 stages.*kept' out/temps/pipe0/rounds.txt
}

@test "a run of 16 bits is shifted out of two containers, with no copy" {
    takes_at_most 3 shifted-window
    [[ $(ir-dump out/temps/linked.ir) != *hash_path* ]]
}

@test "the order of a struct's members changes no field's containers" {
    local members
    for members in 'bit<8> one; bit<8> two; bit<16> three;' 'bit<16> three; bit<8> two; bit<8> one;'; do
        compile "$PROGRAMS/containers/three-members.p4" "-DMETA=$members"
        ir-dump --json out/temps/linked.ir | jq -c '.pipes[0].allocation.slices | sort_by(.field, .lo)' >>slices.txt
    done
    [[ $(wc -l <slices.txt) == 2 && $(uniq slices.txt | wc -l) == 1 ]]
}

@test "the locals of independent calls take turns no more than the containers demand" {
    takes_at_most 7 independent-calls --chip "$PROGRAMS/crowded/few-containers.yaml"
}
