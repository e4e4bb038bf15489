// Pushing a stack ties its elements together, and these are more than one MAU group holds.
#include "../blocks.p4"

header data_h { bit<16> kind; bit<16> value; }
struct headers_t { data_h h; data_h[24] s; }
struct meta_t {}

INGRESS_PARSER {
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); transition more; }
    state more {
        pkt.extract(hdr.s.next);
        transition select(hdr.s.last.kind) { 1: more; default: accept; }
    }
}

INGRESS {
    apply {
        hdr.s.push_front(1);
        hdr.s[0].setValid();
        FORWARD;
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
