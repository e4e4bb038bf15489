// An entry of one bit has no ALU.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> c; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<1>, bit<8>>(4) r;
    RegisterAction<bit<1>, bit<8>, bit<32>>(r) step = {
        void apply(inout bit<1> v, out bit<32> rv) {
            v = ~v; // error: set, cleared or kept
        }
    };
    apply { hdr.h.a = step.execute(0); }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
