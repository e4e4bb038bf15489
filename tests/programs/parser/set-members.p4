// Value sets of several members, of which some are not whole bytes.
// model: no, its harness cannot fill a value set
#include "../blocks.p4"

header data_h { bit<16> a; bit<8> b; bit<3> c; bit<9> d; bit<4> e; bit<8> mark; }
struct headers_t { data_h h; }
struct meta_t { bit<8> mark; }
struct whole_t { bit<16> a; bit<8> b; }
struct narrow_t { bit<4> e; bit<9> d; bit<3> c; }

INGRESS_PARSER {
    value_set<whole_t>(2) whole;
    value_set<narrow_t>(2) narrow;
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.a, hdr.h.b) { whole: first; default: other; }
    }
    state other { transition select(hdr.h.e, hdr.h.d, hdr.h.c) { narrow: second; default: accept; } }
    state first { md.mark = 1; transition accept; }
    state second { md.mark = 2; transition accept; }
}

INGRESS { apply { FORWARD; hdr.h.mark = md.mark; } }
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
