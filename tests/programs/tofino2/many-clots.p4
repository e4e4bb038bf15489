// More headers than a packet can have CLOTs, of which some may be dropped from between the others.
// flags: --target tofino2
#include "../blocks.p4"

header first_h { bit<8> drops; }
header item_h { bit<56> data; bit<8> is_last; }
struct headers_t { first_h h; item_h[20] items; }
struct meta_t {}

INGRESS_PARSER {
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); transition item; }
    state item {
        pkt.extract(hdr.items.next);
        transition select(hdr.items.last.is_last) { 0: item; default: accept; }
    }
}

INGRESS {
    apply {
        if (hdr.h.drops == 1) {
            hdr.items[1].setInvalid();
            hdr.items[4].setInvalid();
        }
        FORWARD;
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
