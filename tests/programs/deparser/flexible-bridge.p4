// Flexible members that a parser fills keep their bit positions, and flags share a byte.
#include "../blocks.p4"

header data_h { bit<20> label; bit<3> class; bit<1> bottom; bit<8> ttl; bit<20> copy; bit<2> zero; bit<1> b; bit<1> c; }
@flexible struct carried_t { bit<1> yes; bit<20> label; bit<1> no; bit<1> bottom; }
header bridge_h { bit<8> kind; carried_t carried; }
struct headers_t { bridge_h bridge; data_h h; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        hdr.bridge.setValid();
        hdr.bridge.kind = 1;
        hdr.bridge.carried.label = hdr.h.label;
        transition accept;
    }
}

INGRESS {
    apply {
        FORWARD;
        hdr.bridge.carried.yes = 1;
        hdr.bridge.carried.no = 0;
        hdr.bridge.carried.bottom = hdr.h.bottom;
    }
}

EGRESS_PARSER {
    state start { pkt.extract(intr); pkt.extract(hdr.bridge); pkt.extract(hdr.h); transition accept; }
}

EGRESS {
    apply {
        hdr.h.copy = hdr.bridge.carried.label;
        hdr.h.zero = (bit<2>)hdr.bridge.carried.no;
        hdr.h.b = hdr.bridge.carried.bottom;
        hdr.h.c = hdr.bridge.carried.yes;
        hdr.bridge.setInvalid();
    }
}

PLAIN_EGRESS_DEPARSER

PLAIN_INGRESS_DEPARSER
MAIN
