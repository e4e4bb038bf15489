// A register action takes two 32-bit header fields that start in mid-byte. The hash can carry only one.
#include "../blocks.p4"

header data_h { bit<4> p; bit<32> a; bit<32> b; bit<4> q; bit<32> r; }
struct headers_t { data_h h; }
struct meta_t { }

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<32>, bit<1>>(2) cells;
    RegisterAction<bit<32>, bit<1>, bit<32>>(cells) step = {
        void apply(inout bit<32> cell, out bit<32> result) {
            if (cell < hdr.h.a) { cell = hdr.h.b; }
            result = cell;
        }
    };
    apply {
        FORWARD;
        hdr.h.r = step.execute(0);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
