// A header after a loop whose length the counter bounds, so that it cannot lie too deep for a CLOT.
// flags: --target tofino2
#include "../blocks.p4"

#ifndef MASK
#define MASK 0x3f
#endif

header first_h { bit<8> words; }
header last_h { bit<48> value; }
struct headers_t { first_h h; last_h last; }
struct meta_t {}

INGRESS_PARSER {
    ParserCounter() left;
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); left.set(hdr.h.words, 255, 0, MASK, 0); transition next; }
    state next { transition select(left.is_zero()) { true: last; default: skip; } }
    state skip { pkt.advance(32); left.decrement(1); transition next; }
    state last { pkt.extract(hdr.last); transition accept; }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
