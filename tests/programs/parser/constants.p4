// Constants that no one extractor can write.
#include "../blocks.p4"

header data_h { bit<8> kind; }
header made_h { bit<32> a; bit<16> b; bit<48> c; bit<3> d; bit<13> e; }
struct headers_t { data_h h; made_h made; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.kind) { 1: make; default: accept; }
    }
    state make { hdr.made = { 0xdeadbeef, 0x86dd, 0x800000000001, 5, 0x1234 }; transition accept; }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
