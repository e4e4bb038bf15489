// flags: --target tofino2
// The steps of a wide signed comparison want one temporary in different places, and no move connects them.
#include "../blocks.p4"

header h_t { bit<16> a; bit<32> b; bit<4> c; bit<8> d; bit<4> e; bit<8> f; }
struct headers_t { h_t h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    apply {
        FORWARD;
        if ((int<48>)((bit<48>)hdr.h.a - 0x62a83f74cb9f) <= (int<48>)(bit<48>)hdr.h.c)
            hdr.h.d = 0;
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
