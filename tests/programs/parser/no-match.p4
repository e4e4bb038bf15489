// A program that reads parser_err keeps the packets for which no case matches.
#include "../blocks.p4"

header data_h { bit<8> kind; bit<8> errors; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); transition select(hdr.h.kind) { 1: accept; } }
}

INGRESS { apply { FORWARD; hdr.h.errors = prsr.parser_err[7:0]; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
