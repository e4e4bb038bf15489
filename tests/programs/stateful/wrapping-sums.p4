// With two comparators, these tests still wrap as P4 does.
#include "../blocks.p4"

header data_h { bit<8> a; bit<8> b; bit<8> c; bit<8> d; bit<8> w; bit<8> x; bit<8> y; bit<8> z; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<8>, bit<8>>(4) times;
    Register<bit<8>, bit<8>>(4) debts;
    Register<bit<8>, bit<8>>(4) places;
    Register<bit<8>, bit<8>>(4) marks;
    RegisterParam<bit<8>>(254) mark;
    RegisterAction<bit<8>, bit<8>, bit<8>>(times) pace = {
        void apply(inout bit<8> v, out bit<8> rv) {
            rv = v;
            if ((int<8>)(hdr.h.a - v) > 20) { v = hdr.h.a; } else if ((int<8>)(hdr.h.a - v) > 0) { v = v + 20; }
        }
    };
    RegisterAction<bit<8>, bit<8>, bit<8>>(debts) settle = {
        void apply(inout bit<8> v, out bit<8> rv) {
            rv = 0;
            if (v + hdr.h.b == 0 && v != 1) { rv = 1; v = 1; } else { v = hdr.h.c; }
        }
    };
    RegisterAction<bit<8>, bit<8>, bit<8>>(places) advance = {
        void apply(inout bit<8> v, out bit<8> rv) {
            rv = 0;
            if (v + 1 < hdr.h.b) { rv = 1; v = v + 1; } else { v = v - 1; }
        }
    };
    RegisterAction<bit<8>, bit<8>, bit<8>>(marks) recognise = {
        void apply(inout bit<8> v, out bit<8> rv) {
            rv = v == mark.read() ? 8w1 : 0;
            v = hdr.h.d;
        }
    };
    apply {
        FORWARD;
        hdr.h.w = pace.execute(0);
        hdr.h.x = settle.execute(0);
        hdr.h.y = advance.execute(0);
        hdr.h.z = recognise.execute(0);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
