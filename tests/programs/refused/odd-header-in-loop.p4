// A header of three bytes would share a cell, and so cannot replace itself.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<8> length; bit<16> other; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    ParserCounter() left;
    state start { SKIP_INTRINSICS; transition again; }
    state again {
        pkt.extract(hdr.h); // error: like this in a loop
        transition select(hdr.h.length) { 0: accept; default: skip; }
    }
    state skip {
        pkt.advance(320);
        transition select(pkt.lookahead<bit<8>>()) { 0: accept; default: again; }
    }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
