// flags: --target tofino2
// A branch overwrites what the outer `if` tests. It must not wait for a table under that test.
#include "../blocks.p4"

header h_t { bit<8> a; bit<16> b; bit<12> c; bit<16> d; bit<16> e; bit<4> f; bit<8> g; }
struct headers_t { h_t h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    action fill(bit<8> value) {
        if (hdr.h.g[6:4] == 3)
            hdr.h.a[2:1] = value[3:2];
    }
    table lookup {
        key = { hdr.h.d : ternary; }
        actions = { fill; NoAction; }
        size = 4096;
    }

    apply {
        FORWARD;
        if (hdr.h.b != 0) {
            hdr.h.c = ~(bit<12>)hdr.h.g;
            if (lookup.apply().hit)
                hdr.h.b = hdr.h.e == hdr.h.d ? min(hdr.h.d, (bit<16>)hdr.h.c) : 0xb326;
        }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
