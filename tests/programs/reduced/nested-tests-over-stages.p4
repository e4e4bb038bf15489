// The tests that lead to the register are too much for one stage, so the outer ones go ahead of it.
#include "../blocks.p4"

header h_t { bit<16> a; bit<32> b; bit<16> c; bit<48> d; bit<24> e; bit<8> f; }
struct headers_t { h_t h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<16>, bit<2>>(4) counts;
    RegisterAction<bit<16>, bit<2>, bit<16>>(counts) step = {
        void apply(inout bit<16> count, out bit<16> result) {
            count = count + 1;
            result = count;
        }
    };

    apply {
        FORWARD;
        if (hdr.h.c == 2 || hdr.h.b == 0) {
            if (hdr.h.e <= 0x86c1a1 && !(hdr.h.d == 0x800000000000 || hdr.h.a == 0xbc3c))
                hdr.h.a = step.execute(0);
        }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
