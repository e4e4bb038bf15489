// `unused` never goes out, but the deparser lists all of it, so its fields may not share bits.
#include "../blocks.p4"

header h_t { bit<8> a; bit<16> b; bit<16> c; }
header unused_t { bit<32> a; bit<48> b; bit<8> c; bit<8> d; }
struct headers_t { h_t h; unused_t unused; }
struct meta_t { bit<8> zero; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.a) { 1: unused; default: accept; }
    }
    state unused { pkt.extract(hdr.unused); transition accept; }
}

INGRESS {
    table lookup {
        key = { hdr.h.b : exact; }
        actions = { NoAction; }
    }
    apply {
        FORWARD;
        if (md.zero != 0x80)
            hdr.unused.setInvalid();
        lookup.apply();
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
