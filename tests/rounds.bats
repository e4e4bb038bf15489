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

# wins KIND BEFORE AFTER: in p.p4, a tool emits a hint of this kind, and a round that tries it takes AFTER stages.
# BEFORE is what the first round takes, or `none` if it does not fit.
wins() {
    echo "#include \"$PROGRAMS/cases/frame.p4\"" >>p.p4
    compile p.p4 --Wdisable
    cat $ROUNDS/rounds.txt
    if [[ $2 == none ]]; then
        grep '^round1: .*does not fit' $ROUNDS/rounds.txt
    else
        grep "^round1: the main flow: $2 stages" $ROUNDS/rounds.txt
    fi
    grep -E "^round[2-6]: hints \(.*$1.*\): $3 stages.*; kept" $ROUNDS/rounds.txt
    [[ $(stages out/temps/linked.ir) == "$3" ]]
}

split_table_with_meter() {
    cat >p.p4 <<'P4'
#define LOCALS Meter<bit<10>>(1024, MeterType_t.BYTES) m; \
    action police(bit<10> i) { hdr.p.g = m.execute(i); } \
    table t { key = { hdr.p.a : ternary; hdr.p.b : ternary; } actions = { police; } size = 8192; }
#define BODY t.apply();
P4
}

@test "detach-extern lets a table with a meter be split, unless backtracking is off" {
    split_table_with_meter
    wins detach-extern none 3
    run -3 compile p.p4 --no-backtrack
    [[ ! -e $ROUNDS/round2 ]]
}

@test "unfold takes additions out of the tables that they were folded into" {
    cat >p.p4 <<'P4'
#define TEN(X, x, n) X(x, n##0) X(x, n##1) X(x, n##2) X(x, n##3) X(x, n##4) X(x, n##5) X(x, n##6) X(x, n##7) X(x, n##8) X(x, n##9)
#define NOP(x, n) action nop_##x##n() { }
#define NAME(x, n) nop_##x##n;
#define TABLE(x, W) bit<W> x; action put_##x(bit<W> v) { x = v; } TEN(NOP, x, 1) TEN(NOP, x, 2) TEN(NOP, x, 3) \
    table t_##x { key = { hdr.p.v : exact; } actions = { put_##x; TEN(NAME, x, 1) TEN(NAME, x, 2) TEN(NAME, x, 3) } }
#define LOCALS TABLE(a, 32) TABLE(b, 32) TABLE(c, 32) TABLE(d, 32) TABLE(e, 16) TABLE(f, 16)
#define USE(x) t_##x.apply(); hdr.p.x = hdr.p.x + x;
#define BODY USE(a) USE(b) USE(c) USE(d) USE(e) USE(f)
P4
    wins unfold 3 2
    ir-opt --hints $ROUNDS/round1/hints.yaml $ROUNDS/round1/clauses.ir | phv-alloc | mau-alloc >unfolded.ir
    [[ $(stages unfolded.ir) == 2 ]]
}

@test "split-action lets two tables that write one byte share a stage" {
    cat >p.p4 <<'P4'
#define LOCALS \
    action left(bit<32> v) { hdr.p.a = v; hdr.p.n[3:2] = 1; } action right(bit<32> v) { hdr.p.b = v; hdr.p.n[1:0] = 1; } \
    action put(bit<32> v) { hdr.p.c = v; } \
    table t { key = { hdr.p.g : exact; } actions = { left; } } \
    table u { key = { hdr.p.h : exact; } actions = { right; } } \
    table both { key = { hdr.p.a : exact; hdr.p.b : exact; } actions = { put; } }
#define BODY t.apply(); u.apply(); both.apply();
P4
    wins split-action 3 2
}

@test "predicate frees the thread of branches that last longer than their dependencies suggest" {
    cat >p.p4 <<'P4'
#define FLAG(i) action set##i() { hdr.p.n[i:i] = 1; } table flag##i { key = { hdr.p.a : exact; } actions = { set##i; } }
#define LINK(i) table link##i { key = { hdr.p.c : exact; } actions = { next; } }
#define LOCALS action next(bit<32> v) { hdr.p.c = v; } LINK(0) LINK(1) LINK(2) LINK(3) FLAG(0) FLAG(1) FLAG(2) \
    action put(bit<32> v) { hdr.p.a = v; } table t { key = { hdr.p.g : exact; } actions = { put; } }
#define BODY if (t.apply().hit) { flag0.apply(); flag1.apply(); flag2.apply(); } \
    link0.apply(); link1.apply(); link2.apply(); link3.apply();
P4
    wins predicate 6 4
}

@test "shorten folds a step that is late only because a container has held up its table" {
    cat >p.p4 <<'P4'
#define TABLE(t, x, i) action put_##t(bit<32> v) { x = v; hdr.p.n[i:i] = 1; } \
    table t { key = { hdr.p.g : exact; } actions = { put_##t; } }
#define LOCALS TABLE(t, md.t, 0) TABLE(u, md.u, 1) action put(bit<16> v) { hdr.p.e = v; } \
    table first { key = { hdr.p.e : exact; } actions = { put; } } \
    table second { key = { hdr.p.e : exact; } actions = { put; } }
#define BODY t.apply(); u.apply(); hdr.p.a = hdr.p.a + md.t; hdr.p.b = hdr.p.b + md.u; first.apply(); second.apply();
P4
    wins shorten 3 2
    echo 'hints: [{kind: shorten, table: In.t}, {kind: shorten, table: In.u}]' >shorten.yaml
    compile p.p4 --hints shorten.yaml --no-backtrack
    [[ $(stages out/temps/linked.ir) == 2 ]]
}

@test "make reaches what pipefit does, and can be told not to go back" {
    split_table_with_meter
    wins detach-extern none 3
    make -s -f "$(pipefit --print-makefile)" p.tofino/manifest.json
    cmp p.tofino/pipe/p.bfa out/pipe/p.bfa
    run -2 make -s -f "$(pipefit --print-makefile)" P4_BACKTRACK=no p.pipe.bfa
    [[ $output == *'table In.t'* ]]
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
