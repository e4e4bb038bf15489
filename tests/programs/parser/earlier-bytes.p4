// A state copies what the one before it extracted, so the cursor lags.
#include "../blocks.p4"

header first_h { bit<8> next; bit<8> copy; bit<8> x; bit<8> y; }
header second_h { bit<8> a; bit<8> b; }
struct headers_t { first_h h; second_h second; }
struct meta_t { bit<8> y; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.next) { 1: second; default: accept; }
    }
    state second { pkt.extract(hdr.second); md.y = hdr.h.y; hdr.second.b = hdr.h.x; transition accept; }
}

INGRESS { apply { FORWARD; if (hdr.second.isValid()) { hdr.h.copy = md.y; } } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
