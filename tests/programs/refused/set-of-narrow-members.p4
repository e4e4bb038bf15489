// The driver has four bytes for the members of a value set.
#include "../blocks.p4"

header data_h { bit<1> a; bit<1> b; bit<1> c; bit<1> d; bit<4> e; }
struct key_t { bit<1> a; bit<1> b; bit<1> c; bit<1> d; bit<4> e; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    value_set<key_t>(1) known; // error: starts each member
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.a, hdr.h.b, hdr.h.c, hdr.h.d, hdr.h.e) { known: accept; }
    }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
