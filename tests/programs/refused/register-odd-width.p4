// The carry would stay in the entry.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> c; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<12>, bit<8>>(4) r;
    RegisterAction<bit<12>, bit<8>, bit<32>>(r) step = {
        void apply(inout bit<12> v, out bit<32> rv) {
            v = v + 1; // error: 8, 16 or 32 bits
        }
    };
    apply { hdr.h.a = step.execute(0); }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
