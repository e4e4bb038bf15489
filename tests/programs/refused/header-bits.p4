// A header must be whole bytes.
#include "../blocks.p4"

header data_h { bit<12> a; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h); // error: whole bytes
        transition accept;
    }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
