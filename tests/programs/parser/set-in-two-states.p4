// Left to themselves, the two selects would have the set's key in different match registers.
// model: no, its harness cannot fill a value set
#include "../blocks.p4"

header data_h { bit<8> kind; bit<8> a; bit<8> b; bit<8> gap; bit<8> c; bit<8> mark; }
header more_h { bit<8> a; bit<8> b; }
struct headers_t { data_h h; more_h more; }
struct meta_t { bit<8> mark; }
struct pair_t { bit<8> a; bit<8> b; }

INGRESS_PARSER {
    value_set<pair_t>(2) pairs;
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.kind) { 1: near; default: apart; }
    }
    state near {
        pkt.extract(hdr.more);
        transition select(hdr.more.a, hdr.more.b) { pairs: late; default: accept; }
    }
    state late { transition select(hdr.h.gap) { 7: found; default: accept; } }
    state apart { transition select(hdr.h.c, hdr.h.a) { pairs: found; default: accept; } }
    state found { md.mark = 1; transition accept; }
}

INGRESS { apply { FORWARD; hdr.h.mark = md.mark; } }
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
