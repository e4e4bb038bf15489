// A count of 64 bits, a pair whose output is one of four constants, and signed saturation.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> x; bit<32> y; bit<32> z; }
struct headers_t { data_h h; }
struct pair_t { bit<16> most; bit<16> last; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<64>, bit<8>>(4) wide;
    Register<pair_t, bit<8>>(4) pairs;
    Register<int<8>, bit<8>>(4) levels;
    RegisterAction<bit<64>, bit<8>, bit<32>>(wide) count = {
        void apply(inout bit<64> v, out bit<32> rv) { rv = v[63:32]; v = v + 0x60000000; }
    };
    RegisterAction<pair_t, bit<8>, bit<8>>(pairs) judge = {
        void apply(inout pair_t v, out bit<8> rv) {
            rv = 0;
            if (v.most < hdr.h.a[15:0]) { rv = 2; }
            if (v.last == hdr.h.b[15:0]) { rv = rv + 5; }
            v = { max(v.most, hdr.h.a[15:0]), hdr.h.b[15:0] };
        }
    };
    RegisterAction<int<8>, bit<8>, int<8>>(levels) move = {
        void apply(inout int<8> v, out int<8> rv) {
            if (v > -100) { v = v |+| (int<8>)hdr.h.a[7:0]; } else { v = 0; }
            rv = v;
        }
    };
    apply {
        FORWARD;
        hdr.h.x = count.execute(2);
        hdr.h.y = (bit<32>)judge.execute(2);
        hdr.h.z = (bit<32>)(bit<8>)move.execute(2);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
