// Egress selects on bytes beyond the deepest that it consumes.
#include "../blocks.p4"

header long_h { bit<632> data; bit<8> mark; }
struct headers_t { long_h h; }
struct meta_t { bit<8> mark; }

INGRESS_PARSER { state start { SKIP_INTRINSICS; transition accept; } }
PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER

EGRESS_PARSER {
    state start {
        pkt.extract(intr);
        pkt.extract(hdr.h);
        transition select(pkt.lookahead<bit<16>>()) { 0x1234: found; default: accept; }
    }
    state found { md.mark = 1; transition accept; }
}

EGRESS { apply { hdr.h.mark = md.mark; } }
PLAIN_EGRESS_DEPARSER
MAIN
