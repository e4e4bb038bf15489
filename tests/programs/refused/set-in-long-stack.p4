// Each element of the stack takes a state.
#include "../blocks.p4"

header data_h { bit<32> a; }
struct headers_t { data_h[17] h; }
struct meta_t {}

INGRESS_PARSER {
    value_set<bit<8>>(1) more;
    state start { SKIP_INTRINSICS; transition item; }
    state item {
        pkt.extract(hdr.h.next);
        transition select(hdr.h.last.a[7:0]) { more: item; default: accept; } // error: at most 16 states
    }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
