#!/usr/bin/env bats
# Backtracking: a later round heeds the hints of an earlier one.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

ROUNDS=out/temps/pipe0

# grown KIND COUNT writes grown.p4.
grown() {
    "$ROOT/tests/bench/grow.sh" "$@" >grown.p4
}

@test "keep-apart wins a stage back, and the saved hints give that in one round" {
    echo 'hints: [{kind: pack, fields: [md.t, md.u]}]' >pack.yaml
    compile "$PROGRAMS/clauses/narrow-key.p4" --hints pack.yaml
    [[ $(stages $ROUNDS/round1/placed.ir) == 3 && $(stages out/temps/linked.ir) == 2 ]]
    grep 'kind: keep-apart' $ROUNDS/round1/hints.yaml
    mv out first
    compile "$PROGRAMS/clauses/narrow-key.p4" --hints pack.yaml --hints first/temps/pipe0/round1/hints.yaml
    [[ ! -e $ROUNDS/round2 ]]
    cmp out/pipe/*.bfa first/pipe/*.bfa
}

@test "pack makes a key of many narrow fields fit its crossbar" {
    grown tables 70
    compile grown.p4
    [[ ! -s $ROUNDS/round1/placed.ir ]]
    grep 'kind: pack' $ROUNDS/round1/hints.yaml
    ir-check --quiet out/temps/linked.ir
}

@test "a header too long for containers of one size takes several sizes" {
    grown fields 200
    compile grown.p4
    [[ $(ir-dump --json out/temps/linked.ir | jq '[.pipes[0].allocation.slices[] |
        select(.field | startswith("hdr.wide.f")) | .container[:1]] | unique | length') -gt 1 ]]
}

@test "a hash of constants that the control plane cannot change becomes a constant" {
    cat >constant.p4 <<P4
#define LOCALS Hash<bit<16>>(HashAlgorithm_t.CRC16) crc;
#define BODY hdr.p.e = crc.get({ 72w0x313233343536373839 }); hdr.p.f = crc.get({ 8w0 });
#include "$PROGRAMS/cases/frame.p4"
P4
    lower constant.p4
    ir-dump pipe.ir | grep -Ei 'hdr.p.e = (47933|0xbb3d);'
}
