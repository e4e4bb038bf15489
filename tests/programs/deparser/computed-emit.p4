// A deparser fills a header and emits it under a condition, also after an exit.
#include "../blocks.p4"

header data_h { bit<8> kind; bit<8> a; }
header extra_h { bit<8> a; bit<8> mark; }
struct headers_t { data_h h; extra_h extra; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    apply {
        FORWARD;
        if (hdr.h.kind == 9) { exit; }
        hdr.h.a = hdr.h.a + 1;
    }
}

INGRESS_DEPARSER {
    apply {
        pkt.emit(hdr.h);
        hdr.extra = { hdr.h.a ^ 0x55, 0x42 };
        if (hdr.h.a[0:0] == 1) { pkt.emit(hdr.extra); }
    }
}

PLAIN_EGRESS
MAIN
