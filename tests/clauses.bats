#!/usr/bin/env bats
# What cuts a clause, early clobber, replay, and the warning for a stage that a cut costs.
load helpers

CLAUSES=$PROGRAMS/clauses

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# The most header fields that any one clause in pipe.ir writes.
widest_clause() {
    ir-dump --json pipe.ir |
        jq '[.pipes[0].tables[].actions[]? | [.body[]?.target.field | select(startswith("hdr."))] | length] | max'
}

# Edits the IR on standard input with jq.
edit() {
    ir-dump --json | jq "$1" | ir-load
}

without_marks() {
    edit 'del(.. | .clobbers?) | del(.features)'
}

@test "--max-clause cuts a clause, and the packets and the control plane's view stay the same" {
    lower "$CLAUSES/four-writes.p4"
    [[ $(widest_clause) == 4 ]]
    api-emit bfrt linked.ir >uncut.json
    for limit in 3 2 1; do
        lower "$CLAUSES/four-writes.p4" --max-clause "$limit"
        [[ $(widest_clause) == "$limit" ]]
        ir-check linked.ir | ir-run "$CLAUSES/four-writes.stf"
        api-emit bfrt linked.ir | cmp - uncut.json
    done
}

@test "a pressure hint cuts a clause" {
    echo 'hints: [{kind: pressure, number: 128}]' >roomy.yaml
    echo 'hints: [{kind: pressure, number: 64}]' >tight.yaml
    lower "$CLAUSES/four-writes.p4" --hints roomy.yaml
    [[ $(widest_clause) == 4 ]]
    lower "$CLAUSES/four-writes.p4" --hints roomy.yaml --hints tight.yaml
    [[ $(widest_clause) == 2 ]]
    ir-check linked.ir | ir-run "$CLAUSES/four-writes.stf"
}

# pressed BITS STATEMENTS [KIND] lowers one action of these statements under that budget.
pressed() {
    echo "hints: [{kind: ${3:-live-pressure}, number: $1}]" >pressure.yaml
    sed "s/{ hdr.p.a = v;.*; }/{ $2 }/; s|\.\./cases|$PROGRAMS/cases|" "$CLAUSES/four-writes.p4" >pressed.p4
    lower pressed.p4 --hints pressure.yaml --Wdisable
}

@test "pressure counts only the bits that a clause writes" {
    pressed 64 'hdr.p.a = hdr.p.c; hdr.p.b = hdr.p.d;' pressure
    [[ $(widest_clause) == 2 ]]
    pressed 63 'hdr.p.a = hdr.p.c; hdr.p.b = hdr.p.d;' pressure
    [[ $(widest_clause) == 1 ]]
}

@test "live-pressure counts the bits that a clause reads too, and each bit once" {
    pressed 64 'hdr.p.a = hdr.p.c; hdr.p.b = hdr.p.d;'
    [[ $(widest_clause) == 1 ]]
    pressed 127 'hdr.p.a = hdr.p.c; hdr.p.b = hdr.p.d;'
    [[ $(widest_clause) == 1 ]]
    pressed 128 'hdr.p.a = hdr.p.c; hdr.p.b = hdr.p.d;'
    [[ $(widest_clause) == 2 ]]
    pressed 96 'hdr.p.a = hdr.p.c; hdr.p.b = hdr.p.c;'
    [[ $(widest_clause) == 2 ]]
    pressed 80 'hdr.p.a = hdr.p.a + v; hdr.p.b[15:0] = hdr.p.c[23:8]; hdr.p.d[7:0] = hdr.p.c[7:0];'
    [[ $(widest_clause) == 3 ]]
}

@test "a clause that may be replayed holds 15 operations at most" {
    {
        echo "#define TYPES header many_h { $(printf 'bit<8> f%d; ' {1..20}) }"
        echo "#define LAST_HEADERS many_h many;"
        echo "#define LOCALS action fill() { hdr.many.setValid(); $(printf 'hdr.many.f%d = 1; ' {1..20}) }"
        echo '#define BODY fill();'
        echo "#include \"$PROGRAMS/cases/net.p4\""
    } >many.p4
    lower many.p4
    [[ $(widest_clause) == 21 ]]
    lower many.p4 --xnack
    [[ $(ir-dump --json pipe.ir | jq '[.pipes[0].tables[].actions[]?.body | length] | max') == 15 ]]
}

@test "--xnack gives an action that overwrites its own source another container" {
    lower "$CLAUSES/own-source.p4"
    local before
    before=$(ir-dump --json allocated.ir | jq '[.pipes[0].allocation.slices[].container] | unique | length')
    lower "$CLAUSES/own-source.p4" --xnack
    [[ $(ir-dump --json allocated.ir | jq '[.pipes[0].allocation.slices[].container] | unique | length') == $((before + 1)) ]]
}

@test "--xnack keeps a destination off a source that dies in its clause" {
    lower "$CLAUSES/dying-source.p4"
    [[ $(containers_of md.t allocated.ir) == "$(containers_of md.u allocated.ir)" ]]
    lower "$CLAUSES/dying-source.p4" --xnack
    [[ $(containers_of md.t allocated.ir) != "$(containers_of md.u allocated.ir)" ]]
}

@test "a replay is harmless with --xnack, and gives wrong packets without" {
    local name
    for name in own-source dying-source four-writes; do
        lower "$CLAUSES/$name.p4" --xnack
        ir-check linked.ir | ir-run --replay "$CLAUSES/$name.stf"
        lower "$CLAUSES/$name.p4"
        ir-run "$CLAUSES/$name.stf" linked.ir
        run -1 ir-run --replay "$CLAUSES/$name.stf" linked.ir
    done
}

@test "the same clauses go wrong in a replay when only their marks are taken away" {
    lower "$CLAUSES/dying-source.p4" --xnack
    without_marks <pipe.ir | phv-alloc >unmarked.ir
    ir-run "$CLAUSES/dying-source.stf" unmarked.ir
    run -1 ir-run --replay "$CLAUSES/dying-source.stf" unmarked.ir
}

@test "ir-check finds a clause that a replay would change" {
    lower "$CLAUSES/own-source.p4"
    edit '.features = ["replay"]' <allocated.ir >replayed.ir
    run -2 ir-check --quiet replayed.ir
    [[ $output == *"[replay]"* ]]
}

@test "ir-check finds an allocation that ignores a mark" {
    lower "$CLAUSES/dying-source.p4" --xnack
    local source
    source=$(containers_of md.t allocated.ir)
    edit "(.pipes[0].allocation.slices[] | select(.field == \"md.u\")).container = \"$source\"" <allocated.ir >clobbered.ir
    run ! ir-check --quiet clobbered.ir
    [[ $output == *"[early-clobber]"* ]]
}

@test "every case passes its packets with each clause replayed" {
    local test
    for test in "$PROGRAMS"/cases/*.stf; do
        echo "$test"
        p4-parse "${test%.stf}.p4" | ir-opt | ir-convert | clause-form --xnack --Wdisable | phv-alloc | ir-check |
            ir-run --replay "$test"
    done
}

@test "one warning names the statement that costs a stage, and none comes where no stage is lost" {
    cp "$PROGRAMS/blocks.p4" .
    cat >long.p4 <<'P4'
#include "blocks.p4"
header h_t { bit<32> a; bit<32> b; bit<32> c; bit<32> d; }
struct headers_t { h_t h; }
struct meta_t {}
PLAIN_INGRESS_PARSER
INGRESS {
    apply {
        FORWARD;
        hdr.h.a = (hdr.h.b + hdr.h.c) & hdr.h.d;
    }
}
PLAIN_INGRESS_DEPARSER PLAIN_EGRESS MAIN
P4
    run -0 compile long.p4
    [[ $output == "long.p4:9:9: warning: "*"2 stages, not 1 [added-stage]"* ]]
    [[ $(grep -c 'warning:' <<<"$output") == 1 ]]
    sed -i 's/ & hdr.h.d//' long.p4
    run -0 compile long.p4
    [[ -z $output ]]
}

@test "--Werror and --Wdisable reach the back end's warnings, by name" {
    local program=$PROGRAMS/cases/chain-in-action.p4
    run -0 compile "$program" --Wdisable=added-stage
    [[ -z $output ]]
    run -0 compile "$program" --Wdisable=deprecated --Werror=overflow
    [[ $output == *": warning: "*"[added-stage]"* ]]
    run -1 compile "$program" --Werror=overflow,added-stage
    [[ $output == *": error: "*"[--Werror=added-stage]"* && ! -e out/bfrt.json ]]
    run -1 compile "$program" --Werror
    run -0 compile "$program" --Werror --Wdisable=added-stage
    [[ -z $output ]]
}

@test "a condition is split where a variant's stage has too little for its gateways" {
    local key
    printf '%s\n' '#define BODY if (hdr.p.a == 0x11223344 && hdr.p.b == 0x21223345 && hdr.p.c == 5 && hdr.p.d == 7) hdr.p.a = 1;' \
        "#include \"$PROGRAMS/cases/frame.p4\"" >wide.p4
    p4-parse wide.p4 | ir-run --invent 50 >wide.stf
    for key in exact_groups hash_groups gateways logical_tables; do
        echo "{name: small, base: tofino, stage: {$key: 2}}" >chip.yaml
        compile wide.p4 --chip chip.yaml --Wdisable
        ir-run wide.stf out/temps/linked.ir
    done
}
