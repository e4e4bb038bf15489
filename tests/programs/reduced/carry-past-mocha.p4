// flags: --target tofino2
// One action writes a mocha container and a pair of normal ones. The carry must pass within the pair.
#include "../blocks.p4"

header h_t { bit<43> a; bit<1> b; bit<8> c; bit<32> d; bit<8> e; bit<48> f; bit<12> g; bit<8> i; }
struct headers_t { h_t h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    action enable() {}
    table gate { actions = { enable; NoAction; } }

    action negate_wide(bit<8> least) {
        hdr.h.f = max((bit<48>)hdr.h.i, (bit<48>)least);
        hdr.h.a[40:3] = -hdr.h.a[42:5];
    }
    action negate_narrow() { hdr.h.c = -hdr.h.i; }
    table negations {
        actions = { negate_wide; negate_narrow; NoAction; }
        default_action = negate_wide(0xb7);
    }

    Register<bit<8>, bit<2>>(4) values;

    apply {
        FORWARD;
        switch (gate.apply().action_run) {
            enable: { negations.apply(); }
        }
        hdr.h.d = (bit<32>)values.read(2);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
