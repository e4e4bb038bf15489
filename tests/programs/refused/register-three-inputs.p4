// Each of three fields meets the entry apart, so none can be combined beforehand.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> c; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<32>, bit<8>>(4) r;
    RegisterAction<bit<32>, bit<8>, bit<32>>(r) step = {
        void apply(inout bit<32> v, out bit<32> rv) {
            if (v == hdr.h.a) {
                v = hdr.h.b; // error: two inputs
            } else {
                v = v + hdr.h.c;
            }
        }
    };
    apply { hdr.h.a = step.execute(0); }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
