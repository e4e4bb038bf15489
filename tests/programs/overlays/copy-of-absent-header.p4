// A header is copied from one that is never valid, and then filled under a condition that needs a temporary.
#include "../blocks.p4"

header first_h { bit<4> a; bit<4> b; bit<16> c; }
header tag_h { bit<8> u; bit<8> v; bit<8> w; }
struct headers_t { first_h h; tag_h tag; tag_h absent; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    apply {
        FORWARD;
        hdr.tag = hdr.absent;
        if ((hdr.h.b & 11) < hdr.h.a) { hdr.tag = { 0x12, 0x34, 0x56 }; }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
