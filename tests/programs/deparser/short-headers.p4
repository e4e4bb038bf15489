// Headers of one byte, which the chip can emit only because they share entries.
#include "../blocks.p4"

header item_h { bit<8> a; }
struct headers_t { item_h[32] items; }
struct meta_t {}

#define FOUR pkt.extract(hdr.items.next); pkt.extract(hdr.items.next); pkt.extract(hdr.items.next); pkt.extract(hdr.items.next)

INGRESS_PARSER {
    state start { SKIP_INTRINSICS; transition item; }
    state item {
        FOUR;
        transition select(hdr.items.last.a) { 0xff: accept; default: item; }
    }
}

INGRESS { apply { FORWARD; hdr.items[1].a = 0xaa; if (hdr.items[30].isValid()) { hdr.items[30].a = 0xbb; } } }
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
