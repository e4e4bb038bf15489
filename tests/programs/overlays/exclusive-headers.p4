// Header `made` is filled only when `b` is valid, so it may share containers with `a`, which is read late.
#include "../blocks.p4"

// The variants serve to test ir-check.
#ifdef SUMMED
header first_h { bit<8> kind; bit<8> x; bit<16> sum; }
#else
header first_h { bit<8> kind; bit<8> x; }
#endif
header word_h { bit<32> w; }
struct headers_t { first_h h; word_h a; word_h b; word_h made; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.kind) { 1: at_a; 2: at_b; default: accept; }
    }
    state at_a { pkt.extract(hdr.a); transition accept; }
    state at_b { pkt.extract(hdr.b); transition accept; }
}

INGRESS {
    action step() { hdr.h.x = hdr.h.x + 1; }
    action set_a() { hdr.a.w = 7; }
    table first { key = { hdr.h.x : exact; } actions = { step; } default_action = step(); size = 16; }
    table second { key = { hdr.h.x : exact; } actions = { step; } default_action = step(); size = 16; }
    table reader { key = { hdr.h.x : exact; hdr.a.w : exact; } actions = { step; } default_action = step(); size = 16; }
    table writer { key = { hdr.h.x : exact; } actions = { set_a; } default_action = set_a(); size = 16; }
    apply {
        FORWARD;
        first.apply();
        second.apply();
#if defined(WRITES_ABSENT)
        writer.apply();
        if (!hdr.a.isValid()) { hdr.made.setValid(); hdr.made.w = 0xCAFE; }
#elif defined(ALWAYS_MADE)
        if (hdr.a.isValid()) { reader.apply(); }
        hdr.made.setValid();
        hdr.made.w = 0xCAFE;
#else
        if (hdr.a.isValid()) { reader.apply(); }
        if (hdr.b.isValid()) { hdr.made.setValid(); hdr.made.w = 0xCAFE; }
#endif
    }
}

#ifdef SUMMED
INGRESS_DEPARSER { Checksum() unit; apply { hdr.h.sum = unit.update({ hdr.a.w }); pkt.emit(hdr); } }
#else
PLAIN_INGRESS_DEPARSER
#endif
PLAIN_EGRESS
MAIN
