// The chip's cursor waits before a byte that a later state copies. A packet for which no case matches must not
// have that byte twice.
#include "../blocks.p4"

header data_h { bit<8> kind; bit<8> errors; bit<8> mark; bit<8> last; }
struct headers_t { data_h h; }
struct meta_t { bit<8> mark; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        md.mark = 0;
        transition select(hdr.h.kind) { 1: copy; 2: accept; }
    }
    state copy { md.mark = hdr.h.last; transition accept; }
}

INGRESS { apply { FORWARD; hdr.h.errors = prsr.parser_err[7:0]; hdr.h.mark = md.mark; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
