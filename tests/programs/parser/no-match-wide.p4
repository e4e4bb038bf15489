// A select that is too wide for the match registers decides in steps. A packet that fails the first of them
// still has its header extracted.
#include "../blocks.p4"

header data_h { bit<48> first; bit<8> errors; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.first) { 0x010203040506: accept; 0x111213141516: accept; }
    }
}

INGRESS { apply { FORWARD; hdr.h.errors = prsr.parser_err[7:0]; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
