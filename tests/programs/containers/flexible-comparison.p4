// One action sets two small members of a flexible header, which therefore share a byte. Egress compares them, and a
// gateway needs both at one place within a byte.
#include "../blocks.p4"

header data_h { bit<8> key; bit<8> mark; }
@flexible header bridge_h { bit<3> from; bit<3> to; }
struct headers_t { bridge_h bridge; data_h h; }
struct meta_t { }

PLAIN_INGRESS_PARSER

INGRESS {
    action route(bit<3> from, bit<3> to) { hdr.bridge.from = from; hdr.bridge.to = to; }
    table zones { key = { hdr.h.key : exact; } actions = { route; } default_action = route(0, 0); size = 16; }
    apply { FORWARD; hdr.bridge.setValid(); zones.apply(); }
}

PLAIN_INGRESS_DEPARSER

EGRESS_PARSER { state start { pkt.extract(intr); pkt.extract(hdr.bridge); pkt.extract(hdr.h); transition accept; } }

EGRESS {
    action mark(bit<8> value) { hdr.h.mark = value; }
    table marks { key = { hdr.h.key : exact; } actions = { mark; } size = 16; }
    table again { key = { hdr.h.mark : exact; } actions = { mark; } size = 16; }
    apply {
        if (hdr.bridge.from == hdr.bridge.to) { marks.apply(); }
        again.apply();
        hdr.bridge.setInvalid();
    }
}

PLAIN_EGRESS_DEPARSER
MAIN
