// For few-containers.yaml: two headers that fit only in the same bits. With UNGUARDED, that would let a write
// to the one that a packet lacks spoil the other.
#include "../blocks.p4"

#define EACH(DO, h) DO(h, a) DO(h, b) DO(h, c) DO(h, d) DO(h, e) DO(h, f) DO(h, g) DO(h, i) DO(h, j) DO(h, k) DO(h, l) DO(h, m)
#define DECLARE(h, name) bit<32> name;
#define FLIP(h, name) hdr.h.name = ~hdr.h.name;

header first_h { bit<8> kind; bit<8> x; }
header wide_h { EACH(DECLARE, none) }
struct headers_t { first_h h; wide_h left; wide_h right; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.kind) { 1: left; 2: right; default: accept; }
    }
    state left { pkt.extract(hdr.left); transition accept; }
    state right { pkt.extract(hdr.right); transition accept; }
}

INGRESS {
    action flip_left() { EACH(FLIP, left) }
    action flip_right() { EACH(FLIP, right) }
    table lefts { key = { hdr.h.x : exact; } actions = { flip_left; } size = 16; }
    table rights { key = { hdr.h.x : exact; } actions = { flip_right; } size = 16; }
    apply {
        FORWARD;
#ifdef UNGUARDED
        lefts.apply();
#else
        if (hdr.left.isValid()) { lefts.apply(); }
#endif
        if (hdr.right.isValid()) { rights.apply(); }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
