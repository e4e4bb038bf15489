#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # needs_promise reads the $output of its own `run`
# Externs that one packet may use twice, and register actions that the chip only comes close to.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

EXTERNS='Register<bit<32>, bit<8>>(256) r; Counter<bit<32>, bit<8>>(256, CounterType_t.PACKETS) c;
    Meter<bit<8>>(256, MeterType_t.BYTES) m; Lpf<bit<32>, bit<8>>(256) f; Wred<bit<32>, bit<8>>(256, 1, 0) w;
    action one() { c.count(1); } action two() { c.count(2); } action set(bit<32> to) { md.t = to; }
    table first { key = { hdr.p.g : exact; } actions = { one; NoAction; } }
    table second { key = { hdr.p.g : exact; } actions = { two; NoAction; } }
    @ignore_table_dependency("first") table vouched { key = { hdr.p.g : exact; } actions = { two; } }
    table any { key = { hdr.p.g : exact; } actions = { set; } }
    table fixed {
        key = { hdr.p.g : exact; } actions = { set; }
        const entries = { 1 : set(5); 2 : set(6); } const default_action = set(0);
    }'

# convert LOCALS BODY FLAG...: a program of cases/frame.p4, left in midend.ir and pipe.ir.
convert() {
    printf '#define LOCALS %s\n#define BODY %s\n#include "%s"\n' "${1//$'\n'/ }" "$2" \
        "$PROGRAMS/cases/${FRAME-frame}.p4" >program.p4
    p4-parse "${@:3}" program.p4 >midend.ir && ir-opt midend.ir | ir-convert >pipe.ir
}

# takes_stages COUNT LOCALS BODY: leaves the IR of each level.
takes_stages() {
    convert "${@:2}"
    lower program.p4
    [[ $(stages placed.ir) == "$1" ]]
}

# each_body STATUS reads lines of words of the message, and a body.
each_body() {
    local words body messages status failed=()
    while IFS='|' read -r words body; do
        status=0
        messages=$(convert "$EXTERNS" "$body" 2>&1) || status=$?
        [[ $status == "$1" && $messages == *"$words"* ]] || failed+=("$body: $status $messages")
    done
    printf '%s\n' "${failed[@]}"
    ((${#failed[@]} == 0))
}

# register TYPE STATEMENTS: the declarations of a register, its action `act` and a parameter.
register() {
    echo "Register<$1, bit<8>>(256) r; RegisterParam<${PARAMETER-$1}>(${INITIAL-1}) p;
        RegisterAction<$1, bit<8>, $1>(r) act = { void apply(inout $1 v, out $1 o) { o = 0; $2 } };"
}

# packet A E: a line that sends a packet of cases/frame.p4 with these fields.
packet() {
    printf 'packet 0 %08x%024d%04x%092d\nwait\n' "$1" 0 "$2" 0
}

@test "an extern that one packet may use twice is refused" {
    each_body 1 <<'CASES'
uses In.r twice, but the chip visits it once; calls become one only if they have the same index|hdr.p.b = r.read(hdr.p.g); r.write(hdr.p.h, hdr.p.a);
the same index|hdr.p.b = r.read(hdr.p.g); hdr.p.g = hdr.p.g + 1; r.write(hdr.p.g, hdr.p.a);
depends on a table|hdr.p.g = r.read(0)[7:0]; any.apply(); r.write(0, md.t);
do not fit as one call|hdr.p.b = r.read(0); r.write(0, hdr.p.b << 1);
uses In.c twice|c.count(hdr.p.g); if (hdr.p.b == 2) { c.count(hdr.p.h); }
uses In.c twice|c.count(0); first.apply();
uses In.m twice|hdr.p.g = m.execute(0); hdr.p.h = m.execute(1);
uses In.f twice|hdr.p.a = f.execute(hdr.p.c, 0); hdr.p.b = f.execute(hdr.p.c, 1);
uses In.w twice|hdr.p.g = w.execute(hdr.p.c, 0); hdr.p.h = w.execute(hdr.p.c, 1);
--assume=shared-extern|first.apply(); second.apply();
--assume=shared-extern|if (hdr.p.a < 6) { one(); } if (hdr.p.a > 4) { two(); }
--assume=shared-extern|if (hdr.p.a <= hdr.p.b) { one(); } if (hdr.p.a >= hdr.p.b) { two(); }
--assume=shared-extern|if (hdr.p.e < hdr.p.f) { one(); } if ((int<16>)hdr.p.e > (int<16>)hdr.p.f) { two(); }
--assume=shared-extern|if (hdr.p.a == 1) { one(); hdr.p.a = hdr.p.b; } if (hdr.p.a == 2) { two(); }
--assume=shared-extern|md.t = hdr.p.a; if (md.t == 0) { one(); } any.apply(); if (md.t == 1) { two(); }
--assume=shared-extern|fixed.apply(); if (md.t == 5) { one(); } if (hdr.p.g == 1) { two(); }
CASES
}

@test "calls that conditions, constant entries or exits keep apart need no promise" {
    each_body 0 <<'CASES'
|if (hdr.p.a < 5) { one(); } hdr.p.c = 1; if (hdr.p.a > 4) { two(); }
|if (hdr.p.a < hdr.p.b) { one(); } hdr.p.c = 1; if (hdr.p.a >= hdr.p.b) { two(); }
|if (hdr.p.a[0:0] == 1 && hdr.p.b == 2) { one(); } if (hdr.p.a == 6 || hdr.p.b == 3) { two(); }
|if (hdr.p.a == 1) { first.apply(); md.u = 1; } any.apply(); if (md.u == 0) { second.apply(); }
|fixed.apply(); if (md.t == 5) { one(); } if (hdr.p.g > 1) { two(); }
|if (hdr.p.a == 1) { one(); exit; } second.apply();
|switch (first.apply().action_run) { NoAction: { second.apply(); } }
|first.apply(); vouched.apply();
CASES
}

@test "headers that the parser keeps apart keep calls apart" {
    local counter='Counter<bit<32>, bit<8>>(4, CounterType_t.PACKETS) c;'
    local body='if (hdr.one.isValid()) { c.count(0); } if (hdr.other.isValid()) { c.count(1); }'
    local macros='
#define LAST_HEADERS udp_h one; udp_h other;
#define AT_UDP transition select(hdr.udp.dport) { 1: one; default: other; } } \
    state one { pkt.extract(hdr.one); transition AFTER_ONE; } state other { pkt.extract(hdr.other); transition accept;'
    FRAME=net convert "$counter" "$body$macros" -DAFTER_ONE=accept
    FRAME=net run -1 convert "$counter" "$body$macros" -DAFTER_ONE=other
    [[ $output == *--assume=shared-extern* ]]
}

@test "ir-run stops at a packet that breaks the promise of one visit" {
    convert "$EXTERNS" 'if (hdr.p.a == 1) { one(); } if (hdr.p.e == 1) { two(); }' --assume=shared-extern
    packet 1 0 >once.stf
    packet 1 1 >twice.stf
    ir-run --record once.stf pipe.ir
    ir-run --record twice.stf midend.ir
    run -1 ir-run --record twice.stf pipe.ir
    [[ $output == *"uses In.c twice"* ]]
}

@test "tables that one packet runs get a copy each of their profile, and ir-check sees them share one" {
    local tables='ActionProfile(64) both; action a(bit<32> v) { hdr.p.a = v; } action b(bit<32> v) { hdr.p.b = v; }
        table t { key = { hdr.p.g : exact; } actions = { a; } implementation = both; }
        VOUCHER table u { key = { hdr.p.h : exact; } actions = { b; } implementation = both; }'
    takes_stages 2 "${tables/VOUCHER/}" 't.apply(); u.apply();'
    takes_stages 1 "${tables/VOUCHER/@ignore_table_dependency(\"t\")}" 't.apply(); u.apply();'
    ir-check --quiet placed.ir
    ir-dump --json placed.ir | jq 'del(.pipes[0].tables[].annotations)' | ir-load >unvouched.ir
    run -2 ir-check --quiet unvouched.ir
    [[ $output == *"[profile-users]"* ]]
}

@test "a table that follows only a miss, or by promise only an idle default, shares its profile's stage" {
    local tables='ActionProfile(64) both; action a(bit<32> v) { hdr.p.a = v; }
        table t { key = { hdr.p.g : exact; } actions = { a; NoAction; } implementation = both; const default_action = NoAction; }
        table u { key = { hdr.p.h : exact; } actions = { a; NoAction; } implementation = both; }'
    local by_action='switch (t.apply().action_run) { NoAction: { u.apply(); } }'
    takes_stages 1 "$tables" 'if (t.apply().miss) { u.apply(); }'
    takes_stages 2 "$tables" "$by_action"
    run -3 mau-alloc --stages 1 allocated.ir
    [[ $output == *--assume=shared-extern* ]]
    convert "$tables" "$by_action" --assume=shared-extern
    clause-form pipe.ir | phv-alloc | mau-alloc | ir-check >placed.ir
    [[ $(stages placed.ir) == 1 ]]
}

@test "a read and a conditional write take one stage" {
    takes_stages 1 "$EXTERNS" 'hdr.p.b = r.read(hdr.p.g); if (hdr.p.a == 1) { r.write(hdr.p.g, hdr.p.c); }'
}

# needs_promise NAME LOCALS BODY FLAG...: it is refused but for the promise, and differs on the packets of in.stf.
needs_promise() {
    run -1 convert "${@:2}"
    [[ $output == *": error: "*"--assume=$1"* ]]
    convert "${@:2}" "--assume=$1"
    ir-run --record in.stf midend.ir >right.stf
    run -1 ir-run right.stf pipe.ir
    [[ $output == *"was expected"* ]]
}

@test "a difference that lacks the comparators to wrap needs a promise" {
    { packet 5 0 && packet 0x90000000 0; } >in.stf
    needs_promise register-wrap "$(register 'bit<32>' 'if (hdr.p.a - v > 1000 || v == 0) { v = hdr.p.a; o = 1; }')" \
        'hdr.p.b = act.execute(0);'
}

@test "a division of what may reach its top bit needs a promise" {
    { packet 0 40000 && packet 0 10; } >in.stf
    needs_promise register-divide "$(register 'bit<16>' 'o = v / hdr.p.e; v = hdr.p.e;')" \
        'hdr.p.f = act.execute(0);' --target tofino2
}

@test "an unsigned parameter that the chip takes as signed needs a promise" {
    { echo 'set_parameter p 200' && packet 0 0; } >in.stf
    needs_promise register-param "$(register 'bit<8>' 'if (v < p.read()) { o = 1; }')" 'hdr.p.h = act.execute(0);'
    needs_promise register-param "$(PARAMETER='bit<8>' register 'bit<32>' 'v = v + (bit<32>)p.read(); o = v;')" \
        'hdr.p.b = act.execute(0);'
    run -1 convert "$(INITIAL=200 register 'bit<8>' 'if (v < p.read()) { o = 1; }')" 'hdr.p.h = act.execute(0);' \
        --assume=register-param
    [[ $output == *"its initial value does not"* ]]
}

@test "a parameter serves one register, and ir-check sees one that serves two" {
    local second='Register<bit<8>, bit<8>>(4) s; RegisterParam<bit<8>>(1) q;
        RegisterAction<bit<8>, bit<8>, bit<8>>(s) other = { void apply(inout bit<8> v) { v = READ.read(); } };'
    local locals body='act.execute(0); other.execute(0);'
    locals="$(register 'bit<8>' 'v = p.read();') $second"
    run -1 convert "$locals" "$body" -DREAD=p
    [[ $output == *"declare a RegisterParam for each"* ]]
    convert "$locals" "$body" -DREAD=q
    clause-form pipe.ir | phv-alloc | ir-dump --json |
        jq '(.pipes[0].externs[] | select(.name == "In.s").setup.parameters) = ["In.p"]' | ir-load >shared.ir
    run -2 ir-check --quiet shared.ir
    [[ $output == *"[stateful-parameter]"* ]]
}

@test "a promise that a register action does not need changes nothing" {
    local locals
    locals=$(register 'bit<32>' 'if (hdr.p.a - v > 1000) { v = hdr.p.a; o = 1; }')
    convert "$locals" 'hdr.p.b = act.execute(0);'
    ir-dump --json pipe.ir | jq '.pipes[0] | del(.annotations)' >plain.json
    convert "$locals" 'hdr.p.b = act.execute(0);' --assume=register-wrap,register-param,shared-extern
    ir-dump --json pipe.ir | jq '.pipes[0] | del(.annotations)' | cmp - plain.json
}

@test "a register that ingress shares with the ghost thread needs a promise, which ir-check asks for" {
    local program=$PROGRAMS/tofino2/ghost-input.p4
    grep -v @command_line "$program" >unpromised.p4
    run -1 compile unpromised.p4 -I "$PROGRAMS/tofino2"
    [[ $output == *"both use lengths"*"--assume=ghost-collision"* ]]
    compile "$program"
    ir-dump --json out/temps/linked.ir | jq 'del(.pipes[0].assumptions)' | ir-load >unpromised.ir
    run -2 ir-check --quiet unpromised.ir
    [[ $output == *"[stateful-threads]"* ]]
}

@test "externs at the top level have their pipe's name before theirs, as the driver needs" {
    cat >top.p4 <<PROGRAM
#define TYPES Register<bit<32>, bit<8>>(256) totals; RegisterParam<bit<32>>(1) step; \\
    Counter<bit<32>, bit<8>>(4, CounterType_t.PACKETS) seen; Meter<bit<8>>(4, MeterType_t.BYTES) rates; \\
    RegisterAction<bit<32>, bit<8>, bit<32>>(totals) add = { \\
        void apply(inout bit<32> v, out bit<32> old) { old = v; v = v + step.read(); } };
#define BODY hdr.p.b = add.execute(hdr.p.g); seen.count(0); hdr.p.h = rates.execute(0);
#include "$PROGRAMS/cases/frame.p4"
PROGRAM
    compile top.p4
    jq -e '["pipe.totals", "pipe.step", "pipe.seen", "pipe.rates"] - [.tables[].name] == []' out/bfrt.json
}
