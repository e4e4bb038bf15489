// Two calls for one entry are one visit to the register.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> x; bit<32> y; bit<32> z; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<32>, bit<2>>(4) sums;
    Register<bit<32>, bit<2>>(4) latest;
    RegisterAction<bit<32>, bit<2>, bit<32>>(latest) step = {
        void apply(inout bit<32> v, out bit<32> rv) { v = v + 1; rv = v; }
    };
    apply {
        FORWARD;
        hdr.h.x = sums.read(hdr.h.b[1:0]);
        bit<32> sum = hdr.h.x + hdr.h.a;
        sums.write(hdr.h.b[1:0], sum);
        latest.write(0, hdr.h.a);
        hdr.h.y = step.execute(0);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
