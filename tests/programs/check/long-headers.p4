// Ten headers of 48 bytes and one of a byte: one more than Tofino 1 emits. With SHORT, many that fill no entry.
#include "../blocks.p4"

#ifdef SHORT
header item_h { bit<40> data; }
#define ITEMS 14
#else
header item_h { bit<384> data; }
#define ITEMS 10
#endif
header last_h { bit<8> data; }
struct headers_t { item_h[ITEMS] items; last_h last; }
struct meta_t {}

INGRESS_PARSER {
    state start { SKIP_INTRINSICS; transition item; }
    state item {
        pkt.extract(hdr.items.next);
        transition select(hdr.items.last.data[7:0]) { 0: item; 1: last; default: accept; }
    }
    state last {
#ifndef NO_LAST
        pkt.extract(hdr.last);
#endif
        transition accept;
    }
}

INGRESS { apply { FORWARD; } }
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
