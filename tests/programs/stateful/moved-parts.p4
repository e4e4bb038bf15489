// What does not read the entry is computed before the call, and what only shapes the output after it.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> x; bit<32> y; bit<32> z; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<32>, bit<8>>(4) chosen;
    Register<bit<32>, bit<8>>(4) summed;
    Register<bit<32>, bit<8>>(4) shaped;
    RegisterAction<bit<32>, bit<8>, bit<32>>(chosen) choose = {
        void apply(inout bit<32> v, out bit<32> rv) {
            if (hdr.h.b[1:0] == 1) { v = v + hdr.h.a; } else if (hdr.h.b[1:0] == 2) { v = v + hdr.h.b; }
            rv = v;
        }
    };
    RegisterAction<bit<32>, bit<8>, bit<32>>(summed) sum = {
        void apply(inout bit<32> v, out bit<32> rv) { v = v + ((hdr.h.a << 2) ^ hdr.h.b) + (hdr.h.a & 255); rv = v; }
    };
    RegisterAction<bit<32>, bit<8>, bit<32>>(shaped) shape = {
        void apply(inout bit<32> v, out bit<32> rv) {
            rv = v >> 8;
            if (v[0:0] == 1) { rv = rv + 1; }
            v = hdr.h.a;
        }
    };
    apply {
        FORWARD;
        hdr.h.x = choose.execute(0);
        hdr.h.y = sum.execute(0);
        hdr.h.z = shape.execute(0);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
