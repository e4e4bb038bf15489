// Calls that follow each other share a register if conditions or constant entries keep them apart.
#include "../blocks.p4"

header data_h { bit<8> a; bit<8> b; bit<8> c; bit<8> d; bit<8> w; bit<8> x; bit<8> y; bit<8> z; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<8>, bit<8>>(4) first;
    Register<bit<8>, bit<8>>(4) second;
    RegisterAction<bit<8>, bit<8>, bit<8>>(first) raise_first = {
        void apply(inout bit<8> v, out bit<8> rv) {
            v = v + 1;
            rv = v;
        }
    };
    RegisterAction<bit<8>, bit<8>, bit<8>>(first) lower_first = {
        void apply(inout bit<8> v, out bit<8> rv) {
            v = v - 1;
            rv = v;
        }
    };
    RegisterAction<bit<8>, bit<8>, bit<8>>(second) raise_second = {
        void apply(inout bit<8> v, out bit<8> rv) {
            v = v + 1;
            rv = v;
        }
    };
    RegisterAction<bit<8>, bit<8>, bit<8>>(second) lower_second = {
        void apply(inout bit<8> v, out bit<8> rv) {
            v = v - 1;
            rv = v;
        }
    };
    action raise() { hdr.h.x = raise_second.execute(hdr.h.c); }
    action lower() { hdr.h.x = lower_second.execute(hdr.h.d); }
    table ones {
        key = { hdr.h.b : exact; }
        actions = { raise; NoAction; }
        const entries = { 1 : raise(); 2 : NoAction(); }
        const default_action = NoAction();
    }
    table evens {
        key = { hdr.h.b : ternary; }
        actions = { lower; NoAction; }
        const entries = { 0 &&& 1 : lower(); }
        const default_action = NoAction();
    }
    apply {
        FORWARD;
        if (hdr.h.a < hdr.h.b) { hdr.h.w = raise_first.execute(hdr.h.c); }
        hdr.h.y = hdr.h.a + 1;
        if (hdr.h.a > hdr.h.b) { hdr.h.w = lower_first.execute(hdr.h.d); }
        ones.apply();
        evens.apply();
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
