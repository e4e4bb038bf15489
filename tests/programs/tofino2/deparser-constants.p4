// A header that an action adds, with more constant bytes than the deparser has.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<16> kind; bit<16> value; }
header added_h { bit<16> flags; bit<16> unset; bit<16> value; bit<80> many; }
struct headers_t { added_h added; data_h h; }
struct meta_t {}

INGRESS {
    action add() {
        hdr.added.setValid();
        hdr.added.flags = 0x0800;
        hdr.added.unset = 0;
        hdr.added.value = hdr.h.value;
        hdr.added.many = 0x1112131415161718191a;
    }
    apply {
        if (hdr.h.kind == 1) {
            add();
        }
        FORWARD;
    }
}

PLAIN_INGRESS_PARSER
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
