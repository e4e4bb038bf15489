// The parser sees 32 bytes.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> c; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    state start { // error: sees only 32
        SKIP_INTRINSICS;
        transition select(pkt.lookahead<bit<320>>()[7:0]) { 1: accept; }
    }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
