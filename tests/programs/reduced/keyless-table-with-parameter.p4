// flags: --target tofino2
// A copy may not take the hash path here: with no key, the parameter fills the immediate path already.
#include "../blocks.p4"

header h_t { bit<16> a; bit<10> b; bit<1> c; bit<5> d; bit<8> e; }
struct headers_t { h_t h; }
struct meta_t { bit<32> wide; }

PLAIN_INGRESS_PARSER

INGRESS {
    action fill(bit<4> value) {
        md.wide[27:5] = 0x1a19cc - (bit<23>)value;
        hdr.h.a = (bit<16>)hdr.h.c;
    }
    table keyless {
        actions = { fill; NoAction; }
        const default_action = fill(0);
    }
    table last { actions = { NoAction; } }

    apply {
        FORWARD;
        keyless.apply();
        if (md.wide == (bit<32>)hdr.h.a)
            last.apply();
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
