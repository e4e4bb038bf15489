// flags: --target tofino2
// No packet has both `left` and `right`. Tables under a test for both never run, and break no rule of overlays.
#include "../blocks.p4"

header h_t { bit<8> kind; }
header left_t { bit<32> a; bit<32> b; }
header right_t { bit<32> a; bit<32> b; }
struct headers_t { h_t h; left_t left; right_t right; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.kind) { 1: left; 2: right; default: accept; }
    }
    state left { pkt.extract(hdr.left); transition accept; }
    state right { pkt.extract(hdr.right); transition accept; }
}

INGRESS {
    action fill(bit<32> value) { hdr.right.a = value; hdr.right.b = value; }
    table first {
        key = { hdr.right.a : lpm; hdr.right.b : exact; }
        actions = { fill; NoAction; }
    }
    table second {
        key = { hdr.left.a : exact; hdr.left.b : exact; }
        actions = { fill; NoAction; }
    }

    apply {
        FORWARD;
        if (hdr.left.isValid()) {
            if (hdr.right.isValid()) {
                if (first.apply().miss)
                    second.apply();
            }
        }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
