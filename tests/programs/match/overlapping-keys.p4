// A key that repeats some bits of another still tells entries apart by the rest.
#include "../blocks.p4"

header data_h { bit<8> a; bit<8> b; bit<8> x; bit<8> y; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    action set_x(bit<8> x) { hdr.h.x = x; }
    action set_y(bit<8> y) { hdr.h.y = y; }
    table low {
        key = { hdr.h.a[3:0] : exact @name("part"); hdr.h.a : exact @name("whole"); }
        actions = { set_x; }
        const entries = { (0, 0x00) : set_x(1); (0, 0x80) : set_x(2); (0, 0x40) : set_x(3); (3, 0x73) : set_x(4); }
    }
    table middle {
        key = { hdr.h.b[5:2] : ternary @name("part"); hdr.h.b : ternary @name("whole"); }
        actions = { set_y; }
        const entries = { (0xF, 0xBD) : set_y(1); (_, 0x7C) : set_y(2); }
    }
    apply { FORWARD; low.apply(); middle.apply(); }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
