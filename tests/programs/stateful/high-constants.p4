// Comparisons with constants whose top bit is set, which a comparator would take for negative.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> x; bit<32> y; bit<32> z; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<8>, bit<8>>(4) r8;
    Register<bit<16>, bit<8>>(4) r16;
    Register<bit<32>, bit<8>>(4) r32;
    RegisterAction<bit<8>, bit<8>, bit<8>>(r8) equal = {
        void apply(inout bit<8> v, out bit<8> rv) { if (v == 200) { v = 1; } else { v = hdr.h.a[7:0]; } rv = v; }
    };
    RegisterAction<bit<16>, bit<8>, bit<16>>(r16) below = {
        void apply(inout bit<16> v, out bit<16> rv) {
            if (v < 0xf000) { v = hdr.h.a[15:0]; } else { v = v + 0x7000; }
            rv = v;
        }
    };
    RegisterAction<bit<32>, bit<8>, bit<32>>(r32) above = {
        void apply(inout bit<32> v, out bit<32> rv) {
            if (v > 0xc0000000) { v = hdr.h.a; } else { v = v + hdr.h.b; }
            rv = v;
        }
    };
    apply {
        FORWARD;
        hdr.h.x = (bit<32>)equal.execute(1);
        hdr.h.y = (bit<32>)below.execute(1);
        hdr.h.z = above.execute(1);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
