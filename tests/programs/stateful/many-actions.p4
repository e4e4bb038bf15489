// Four actions with three inputs between them, and a register of single bits.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> x; bit<32> y; bit<32> z; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<32>, bit<8>>(4) words;
    Register<bit<1>, bit<3>>(8) flags;
    RegisterAction<bit<32>, bit<8>, bit<32>>(words) add = {
        void apply(inout bit<32> v, out bit<32> rv) { v = v + hdr.h.a; rv = v; }
    };
    RegisterAction<bit<32>, bit<8>, bit<32>>(words) flip = {
        void apply(inout bit<32> v, out bit<32> rv) { v = hdr.h.b ^ v; rv = v; }
    };
    RegisterAction<bit<32>, bit<8>, bit<32>>(words) clear = {
        void apply(inout bit<32> v, out bit<32> rv) { v = v & ~(bit<32>)hdr.h.a[15:0]; rv = v; }
    };
    RegisterAction<bit<32>, bit<8>, bit<32>>(words) negate = {
        void apply(inout bit<32> v, out bit<32> rv) { v = -v; rv = v; }
    };
    RegisterAction<bit<1>, bit<3>, bit<1>>(flags) claim = {
        void apply(inout bit<1> v, out bit<1> was_free) { was_free = ~v; v = 1; }
    };
    RegisterAction<bit<1>, bit<3>, bit<1>>(flags) release = {
        void apply(inout bit<1> v, out bit<1> was_taken) { was_taken = v; v = 0; }
    };
    apply {
        FORWARD;
        if (hdr.h.b[1:0] == 0) { hdr.h.x = add.execute(0); }
        else if (hdr.h.b[1:0] == 1) { hdr.h.x = flip.execute(0); }
        else if (hdr.h.b[1:0] == 2) { hdr.h.x = clear.execute(0); }
        else { hdr.h.x = negate.execute(0); }
        if (hdr.h.b[2:2] == 1) { hdr.h.y = (bit<32>)claim.execute(hdr.h.a[2:0]); }
        else if (hdr.h.b[3:3] == 1) { hdr.h.y = (bit<32>)release.execute(hdr.h.a[2:0]); }
        else { hdr.h.y = (bit<32>)flags.read(hdr.h.a[2:0]); }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
