// With four comparators, these tests wrap as P4 does, and a parameter is unsigned.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<8> a; bit<8> b; bit<8> c; bit<8> d; bit<8> w; bit<8> x; bit<8> y; bit<8> z; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<8>, bit<8>>(4) times;
    Register<bit<8>, bit<8>>(4) falling;
    Register<bit<8>, bit<8>>(4) rising;
    Register<bit<8>, bit<8>>(4) levels;
    RegisterParam<bit<8>>(200) limit;
    RegisterAction<bit<8>, bit<8>, bit<8>>(times) expire = {
        void apply(inout bit<8> v, out bit<8> rv) {
            rv = 0;
            if (hdr.h.a - v > 20 || v == 0) { v = hdr.h.a; rv = 1; }
        }
    };
    RegisterAction<bit<8>, bit<8>, bit<8>>(falling) fall = {
        void apply(inout bit<8> v, out bit<8> rv) {
            rv = v + 5 < hdr.h.b ? 8w1 : 0;
            v = v - 3;
        }
    };
    RegisterAction<bit<8>, bit<8>, bit<8>>(rising) rise = {
        void apply(inout bit<8> v, out bit<8> rv) {
            rv = hdr.h.b < v - 5 ? 8w1 : 0;
            v = v + 3;
        }
    };
    RegisterAction<bit<8>, bit<8>, bit<8>>(levels) gauge = {
        void apply(inout bit<8> v, out bit<8> rv) {
            rv = v < limit.read() ? 8w1 : 0;
            v = hdr.h.d;
        }
    };
    apply {
        FORWARD;
        hdr.h.w = expire.execute(0);
        hdr.h.x = fall.execute(0);
        hdr.h.y = rise.execute(0);
        hdr.h.z = gauge.execute(0);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
