// A parser compares only with constants.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> c; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.a + hdr.h.b) {
            77: accept; // error: only compare bits with constants
        }
    }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
