// A header that every path drops is left out of the dictionary; one that an exit can spare is not.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<16> kind; bit<16> value; }
struct headers_t { data_h dropped; data_h spared; data_h h; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.dropped);
        pkt.extract(hdr.spared);
        pkt.extract(hdr.h);
        transition accept;
    }
}

INGRESS {
    apply {
        hdr.h.value = hdr.dropped.value;
        hdr.dropped.setInvalid();
        FORWARD;
        if (hdr.h.kind == 1) {
            exit;
        }
        hdr.spared.setInvalid();
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
