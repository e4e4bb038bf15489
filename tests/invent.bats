#!/usr/bin/env bats
# ir-run --invent: each kind of way to an action, and what --coverage says of those that no test reaches.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Takes the macros of the frame on standard input, and leaves a test in invented.stf. That must pass
# at every level, with junk too, and reach the actions that it claims.
invent() {
    cat - >program.p4
    printf '#include "%s"\n' "$PROGRAMS/externs/frame.p4" >>program.p4
    p4-parse --Wdisable program.p4 >ir
    ir-run --invent 100 --coverage ir >invented.stf
    cat invented.stf
    ir-run --junk 77 invented.stf ir
    ir-run --coverage invented.stf ir | grep -Fx "$(tail -n 1 invented.stf)"
    passes_at_every_level invented.stf program.p4 --Wdisable
}

reaches_all() {
    [[ $(grep -c '^# [a-z]*: [0-9]* reached, 0 unreachable, 0 neither$' invented.stf) == 3 ]]
}

@test "entries, defaults, hits and misses are all reached" {
    invent <<'P4'
#define LOCALS \
    action set(bit<16> v) { hdr.p.c = v; } \
    action only_default() { hdr.p.e = 1; } \
    action fixed() { hdr.p.f = 2; } \
    table first { key = { hdr.p.a : exact; } actions = { set; @defaultonly only_default; } } \
    table second { key = { hdr.p.c : ternary; } actions = { fixed; NoAction; } const entries = { 0x1234 : fixed; } }
#define BODY if (first.apply().hit) { second.apply(); }
P4
    reaches_all
    grep -q '^add .*"In.set"(v:0x1234)' invented.stf
    grep -q '^setdefault .*only_default' invented.stf
}

@test "a hash is inverted, and a register is set to what a branch needs" {
    invent <<'P4'
#define LOCALS \
    Hash<bit<16>>(HashAlgorithm_t.CRC16) crc; \
    Register<bit<32>, bit<8>>(256) counts; \
    RegisterAction<bit<32>, bit<8>, bit<8>>(counts) step = { \
        void apply(inout bit<32> v, out bit<8> r) { r = 0; if (v == 123456) { v = 0; r = 1; } } };
#define BODY hdr.p.c = crc.get({hdr.p.a}); if (hdr.p.c == 0xBEEF) { hdr.p.f = step.execute(hdr.p.e); }
P4
    reaches_all
    grep -qi '^set_register .* lo:0x0*1E240$' invented.stf
}

@test "a value set gets the entry that a transition needs" {
    invent <<'P4'
#define PARSER_LOCALS value_set<bit<16>>(4) kinds;
#define AFTER_DATA transition select(hdr.p.c) { kinds : more; default : accept; }
#define STATES state more { pkt.extract(hdr.q); transition accept; }
#define BODY if (hdr.q.isValid()) { hdr.p.a = hdr.q.a; }
P4
    reaches_all
    grep -q '^value_set' invented.stf
}

@test "a parser's loop is followed as far as a goal needs" {
    invent <<'P4'
#define PARSER_LOCALS ParserCounter() left;
#define AFTER_DATA left.set(8w7); transition again;
#define STATES state again { pkt.advance(32); left.decrement(1); \
    transition select(left.is_zero()) { true : last; false : again; } } \
    state last { pkt.extract(hdr.q); transition accept; }
#define BODY if (hdr.q.isValid() && hdr.q.e == 5) { hdr.p.a = hdr.q.a; }
P4
    reaches_all
}

@test "a resubmitted packet meets the tables a second time" {
    invent <<'P4'
#define LOCALS \
    action again() { dprsr.resubmit_type = 1; } \
    action mark() { hdr.p.e = 7; } \
    table first { key = { hdr.p.a : exact; } actions = { again; } } \
    table second { key = { hdr.p.b : exact; } actions = { mark; } }
#define BODY if (intr.resubmit_flag == 0) { first.apply(); } else { second.apply(); }
#define DEPARSER_LOCALS Resubmit() resubmit;
#define BEFORE_EMIT if (dprsr.resubmit_type == 1) { resubmit.emit(); }
P4
    reaches_all
}

@test "a copy that ingress mirrors reaches egress" {
    invent <<'P4'
#define META MirrorId_t session; bit<32> tag;
#define TYPES header tag_h { bit<32> tag; }
#define LOCALS \
    action copy(MirrorId_t session) { dprsr.mirror_type = 1; md.session = session; md.tag = 0xC0FFEE; } \
    table watch { key = { hdr.p.b : exact; } actions = { copy; } }
#define BODY watch.apply(); hdr.p.a = 0;
#define DEPARSER_LOCALS Mirror() mirror;
#define BEFORE_EMIT if (dprsr.mirror_type == 1) { mirror.emit<tag_h>(md.session, {md.tag}); }
#define EGRESS_BODY if (hdr.p.a == 0xC0FFEE) { if (hdr.p.b == 0xABCD) { hdr.p.e = 1; } }
P4
    reaches_all
    grep -q '^mirror' invented.stf
}

@test "a copy that egress mirrors reaches egress again" {
    invent <<'P4'
#define META MirrorId_t session; bit<32> tag;
#define TYPES header tag_h { bit<32> tag; }
#define BODY hdr.p.a = 0;
#define EGRESS_BODY if (hdr.p.a == 0xC0FFEE) { hdr.p.e = 1; } \
    else { dprsr.mirror_type = 1; md.session = 3; md.tag = 0xC0FFEE; }
#define EGRESS_DEPARSER_LOCALS Mirror() mirror;
#define EGRESS_BEFORE_EMIT if (dprsr.mirror_type == 1) { mirror.emit<tag_h>(md.session, {md.tag}); }
P4
    reaches_all
}

@test "each multicast group is made once, with the rid that a branch needs" {
    invent <<'P4'
#define BODY invalidate(tm.ucast_egress_port); tm.mcast_grp_a = hdr.p.c;
#define EGRESS_BODY if (intr.egress_rid == 5) { hdr.p.e = 1; } else if (intr.egress_rid == 9) { hdr.p.e = 2; }
P4
    reaches_all
    grep -q '^multicast [0-9]* rid:9 ' invented.stf
}

@test "a copy to the CPU reaches egress" {
    invent <<'P4'
#define BODY dprsr.drop_ctl = 1; tm.copy_to_cpu = 1;
#define EGRESS_BODY if (hdr.p.a == 1) { hdr.p.e = 1; }
P4
    reaches_all
    grep -q '^cpu_port' invented.stf
}

@test "a recirculated packet is followed until it comes out" {
    invent <<'P4'
#define LOCALS \
    action again() { tm.ucast_egress_port = 68; hdr.p.a = hdr.p.a + 1; } \
    table turn { key = { hdr.p.a : exact; } actions = { again; } }
#define BODY turn.apply();
P4
    reaches_all
    grep -A 3 '^wire 68 -> 68' invented.stf | grep -q '^expect 2 '
    run ! grep '^expect 68' invented.stf
}

@test "the ghost thread gets reports" {
    sed 's/^Pipeline.*OutDeparser()/control Gh(in ghost_intrinsic_metadata_t g) { \
    Register<bit<32>, bit<11>>(2048) depths; \
    action note() { depths.write(g.qid, (bit<32>)g.qlength); } \
    table queues { key = { g.qid : exact; } actions = { note; } } \
    apply { if (g.ping_pong == 1) { queues.apply(); } } }\n&, Gh()/; s/^        BODY$//' \
        "$PROGRAMS/externs/frame.p4" >ghost.p4
    p4-parse --target tofino2 ghost.p4 >ir
    ir-run --invent 100 --coverage ir >invented.stf
    reaches_all
    ir-run --coverage invented.stf ir | grep -x '# 2 of 2 actions reached'
}

@test "what no packet can reach is shown to be unreachable, at its line" {
    invent <<'P4'
#define LOCALS action never() { hdr.p.e = 1; } table dead { key = { hdr.p.a : exact; } actions = { never; } }
#define BODY hdr.p.c = hdr.p.d & 0xFF; if (hdr.p.c == 0x100) { dead.apply(); }
#define AFTER_DATA transition select(hdr.p.f) { 0 &&& 1 : accept; 1 &&& 1 : accept; default : more; }
#define STATES state more { pkt.extract(hdr.q); transition accept; }
P4
    grep -qx '# not reached: pipe.In.dead In.never' invented.stf
    grep -Eq '^# .*\.p4:[0-9]+:[0-9]+: ingress action pipe.In.dead In.never: unreachable$' invented.stf
    grep -Eq '^# .*: ingress transition from more to accept: unreachable$' invented.stf
    grep -qx '# branches: 1 reached, 1 unreachable, 0 neither' invented.stf
    grep -qx '# 0 of 2 actions reached' invented.stf
}

@test "what needs an undefined value, a short packet or a full queue is not called unreachable" {
    invent <<'P4'
#define BODY if (hdr.q.a == 77) { hdr.p.e = 1; }
#define EGRESS_BODY if (intr.deq_qdepth == 1000) { hdr.p.f = 1; } if (!hdr.p.isValid()) { dprsr.drop_ctl = 1; }
P4
    grep -q 'ingress branch where the condition holds: its tests depend on undefined values$' invented.stf
    grep -qx '# branches: 3 reached, 0 unreachable, 3 neither' invented.stf
}

@test "it says when the trials or the work run out" {
    p4-parse "$PROGRAMS/cases/tna-route.p4" >ir
    run -0 --separate-stderr ir-run --invent 1 --coverage ir
    [[ $(grep -c '^reset' <<<"$output") == 1 && $output == *': out of trials'* ]]
    # shellcheck disable=SC2154 # run sets it
    [[ $stderr == 'ir-run: out of trials'* ]]
    run -0 --separate-stderr ir-run --invent 100 --work 0 --coverage ir
    [[ $output == *': out of work'* && $output != *': unreachable'* && $stderr == 'ir-run: out of work'* ]]
}

@test "a seed gives the same test again, and another seed another" {
    p4-parse "$PROGRAMS/cases/tna-route.p4" >ir
    ir-run --invent 100 --seed 5 ir >first.stf
    ir-run --invent 100 --seed 5 ir | cmp - first.stf
    ir-run --invent 100 --seed 6 ir >other.stf
    run ! cmp -s first.stf other.stf
}

@test "a register is set so that the clock cannot change a comparison" {
    invent <<'P4'
#define LOCALS \
    Register<bit<32>, bit<8>>(256) deadlines; \
    RegisterAction<bit<32>, bit<8>, bit<8>>(deadlines) check = { \
        void apply(inout bit<32> v, out bit<8> r) { r = 0; if (v < hdr.p.a) { r = 1; } } };
#define BODY hdr.p.a = prsr.global_tstamp[47:16]; if (check.execute(hdr.p.e) == 0) { hdr.p.f = 1; } \
    else { dprsr.drop_ctl = 1; }
P4
    grep -qi '^set_register .* lo:0xFFFFFFFF$' invented.stf
    grep -qi '^check_register .* lo == 0xFFFFFFFF$' invented.stf
    grep -q '^expect 2 \*\{8\}' invented.stf
}

@test "copies that a random number decides are ignored, and the packet is still checked" {
    invent <<'P4'
#define META MirrorId_t session; bit<8> luck;
#define LOCALS Random<bit<8>>() dice; \
    action set(bit<16> v) { hdr.p.c = v; } table t { key = { hdr.p.a : exact; } actions = { set; } }
#define BODY t.apply(); md.luck = dice.get(); if (md.luck == 0) { dprsr.mirror_type = 1; md.session = 5; }
#define DEPARSER_LOCALS Mirror() mirror;
#define BEFORE_EMIT if (dprsr.mirror_type == 1) { mirror.emit(md.session); }
P4
    grep -qx '# 2 of 2 actions reached' invented.stf
    grep -qx 'expect 9' invented.stf
    grep -q '^expect 2 [0-9A-F]*\$$' invented.stf
}

@test "one pipe's ingress sends to another's egress" {
    sed 's/^Switch.*/control Other(inout headers_t hdr, inout meta_t md, in egress_intrinsic_metadata_t intr, \
    in egress_intrinsic_metadata_from_parser_t prsr, inout egress_intrinsic_metadata_for_deparser_t dprsr, \
    inout egress_intrinsic_metadata_for_output_port_t port) { \
    action mark() { hdr.p.e = 3; } table far { key = { hdr.p.a : exact; } actions = { mark; } } apply { far.apply(); } } \
control Idle(inout headers_t hdr, inout meta_t md, in ingress_intrinsic_metadata_t intr, \
    in ingress_intrinsic_metadata_from_parser_t prsr, inout ingress_intrinsic_metadata_for_deparser_t dprsr, \
    inout ingress_intrinsic_metadata_for_tm_t tm) { apply {} } \
Pipeline(InParser(), Idle(), InDeparser(), OutParser(), Other(), OutDeparser()) second; \
Switch(pipe, second) main;/; s/^        BODY$/tm.ucast_egress_port = hdr.p.c[8:0];/' \
        "$PROGRAMS/externs/frame.p4" >pipes.p4
    p4-parse pipes.p4 | ir-run --invent 100 --coverage >invented.stf
    reaches_all
    passes_at_every_level invented.stf pipes.p4
}
