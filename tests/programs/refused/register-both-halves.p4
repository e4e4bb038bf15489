// An update reads one half.
#include "../blocks.p4"

struct pair_t { bit<32> lo; bit<32> hi; }
header data_h { bit<32> a; bit<32> b; bit<32> c; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<pair_t, bit<8>>(4) r;
    RegisterAction<pair_t, bit<8>, bit<32>>(r) step = {
        void apply(inout pair_t v, out bit<32> rv) {
            v.lo = v.lo + v.hi; // error: one half of the entry
        }
    };
    apply { hdr.h.a = step.execute(0); }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
