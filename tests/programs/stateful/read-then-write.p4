// Calls for one entry become one visit, across conditions and tables.
#include "../blocks.p4"

header data_h { bit<8> a; bit<8> b; bit<8> c; bit<8> d; bit<8> w; bit<8> x; bit<8> y; bit<8> z; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<8>, bit<8>>(4) latest;
    Register<bit<8>, bit<8>>(4) peaks;
    Register<bit<8>, bit<8>>(4) counts;
    Register<bit<8>, bit<8>>(4) steps;
    RegisterAction<bit<8>, bit<8>, bit<8>>(counts) count = {
        void apply(inout bit<8> v, out bit<8> rv) {
            v = v + 1;
            rv = v;
        }
    };
    RegisterAction<bit<8>, bit<8>, bit<8>>(steps) step = {
        void apply(inout bit<8> v, out bit<8> rv) {
            v = v + 1;
            rv = v;
        }
    };
    bit<8> kind = 0;
    action set_kind(bit<8> given) { kind = given; }
    table kinds {
        key = { hdr.h.d : exact; }
        actions = { set_kind; NoAction; }
        const entries = { 1 : set_kind(7); }
    }
    apply {
        FORWARD;
        hdr.h.w = latest.read(hdr.h.c);
        if (hdr.h.b == 1) { latest.write(hdr.h.c, hdr.h.a); }

        bit<8> peak = peaks.read(hdr.h.c);
        if (peak < hdr.h.a) { peaks.write(hdr.h.c, hdr.h.a); } else { peaks.write(hdr.h.c, peak - 1); }
        hdr.h.x = peak;

        bit<8> old = counts.read(hdr.h.c);
        bit<8> new = 0;
        if (hdr.h.b == 2) { new = count.execute(hdr.h.c); }
        hdr.h.y = old ^ new;

        if (hdr.h.b == 0) { step.execute(hdr.h.c); }
        kinds.apply();
        if (kind == 7) { hdr.h.z = step.execute(hdr.h.c); }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
