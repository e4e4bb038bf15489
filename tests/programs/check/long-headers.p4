// Ten headers of 48 bytes, which is all that Tofino 1 emits. With PARSED or ADDED there is one byte more, and
// with SWAPPED that takes the place of another header. With SHORT there are many that fill no entry.
#include "../blocks.p4"

#ifdef SHORT
header item_h { bit<8> data; }
#define ITEMS 24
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
#ifdef PARSED
        pkt.extract(hdr.last);
#endif
        transition accept;
    }
}

INGRESS {
    apply {
        FORWARD;
#if defined(ADDED) || defined(SWAPPED)
        hdr.last.setValid();
#endif
#ifdef SWAPPED
        hdr.items[0].setInvalid();
#endif
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
