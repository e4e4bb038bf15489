// The driver writes one pattern for all the states of a value set.
#include "../blocks.p4"

header data_h { bit<4> high; bit<4> low; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    value_set<bit<4>>(2) known;
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); transition select(hdr.h.high) { known: low; default: accept; } } // error: lies otherwise
    state low { transition select(hdr.h.low) { known: accept; } }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
