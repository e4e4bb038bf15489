// A write that every case replaces still counts in a packet for which no case matches.
#include "../blocks.p4"

header data_h { bit<8> kind; bit<8> errors; bit<8> mark; }
struct headers_t { data_h h; }
struct meta_t { bit<8> mark; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        md.mark = 5;
        transition select(hdr.h.kind) { 1: known; }
    }
    state known { md.mark = 10; transition accept; }
}

INGRESS { apply { FORWARD; hdr.h.errors = prsr.parser_err[7:0]; hdr.h.mark = md.mark; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
