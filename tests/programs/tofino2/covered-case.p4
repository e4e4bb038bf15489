// A header that only a covered case leads to has a CLOT that no row issues.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<16> kind; bit<48> value; }
struct headers_t { data_h h; data_h taken; data_h covered; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.kind) { 2 .. 3: taken; 3: covered; default: accept; }
    }
    state taken { pkt.extract(hdr.taken); transition accept; }
    state covered { pkt.extract(hdr.covered); transition accept; }
}

INGRESS {
    apply {
        hdr.h.kind = 9;
        FORWARD;
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
