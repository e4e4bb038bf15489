// Annotations that shorten a loop, lengthen a state, and end the parser early.
#include "../blocks.p4"

header item_h { bit<8> kind; }
struct headers_t { item_h[4] items; item_h skipping; item_h last; item_h never; }
struct meta_t {}

INGRESS_PARSER {
    @terminate_parsing("egress")
    state start { SKIP_INTRINSICS; transition item; }
    @max_loop_depth(2)
    state item {
        pkt.extract(hdr.items.next);
        transition select(hdr.items.last.kind) { 1: item; default: skipping; }
    }
    @force_shift("ingress", 24)
    state skipping { pkt.extract(hdr.skipping); transition last; }
    @terminate_parsing("ingress")
    state last { pkt.extract(hdr.last); transition never; }
    state never { pkt.extract(hdr.never); transition accept; }
}

INGRESS {
    apply {
        FORWARD;
        if (hdr.items[1].isValid()) { hdr.items[1].kind = 0xa1; }
        if (hdr.items[2].isValid()) { hdr.items[2].kind = 0xa2; }
        if (hdr.last.isValid()) { hdr.last.kind = 0xbb; }
        if (hdr.never.isValid()) { hdr.never.kind = 0xcc; }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
