// A port counts only while its flag is set: port 0 is a port, and one that is invalidated is none.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<8> kind; bit<8> other; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS {
    apply {
        if (hdr.h.kind != 0) {
            tm.ucast_egress_port = 0;
        }
        if (hdr.h.kind == 2) {
            invalidate(tm.ucast_egress_port);
        } else if (hdr.h.kind == 3) {
            dprsr.drop_ctl = 1;
        }
    }
}

PLAIN_INGRESS_PARSER
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
