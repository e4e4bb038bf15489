// A field that nothing sets guards more conditions than one gateway has rows. None of what they guard may run.
// flags: --target tofino2 --Wdisable
#include "../blocks.p4"

header data_h { bit<8> a; bit<8> b; bit<8> c; bit<8> d; bit<8> e; bit<8> x; bit<8> y; bit<8> z; }
struct headers_t { data_h h; }
struct meta_t { bit<8> never; }

PLAIN_INGRESS_PARSER

INGRESS {
    action set_x() { hdr.h.x = 1; }
    action set_y() { hdr.h.y = 1; }
    table first { key = { hdr.h.a : exact; } actions = { set_x; } default_action = set_x; }
    table second { key = { hdr.h.a : exact; } actions = { set_y; } default_action = set_y; }
    apply {
        FORWARD;
        if (hdr.h.a == 1) { if (md.never == 1) { if (hdr.h.b[0:0] == 1) { if (hdr.h.b[1:1] == 1) {
            if (hdr.h.b[2:2] == 1) { if (hdr.h.b[3:3] == 1) { if (hdr.h.b[4:4] == 1) {
                first.apply();
            } else {
                second.apply();
            } } } } } } }
        if (hdr.h.z == 9) { exit; }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
