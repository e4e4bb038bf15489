// A return ends its own function or control, from any depth, and nothing more.
#include "begin.p4"

bit<8> classify(in bit<8> x, in bit<8> y) {
    if (x == 1) {
        if (y == 1)
            return 0x11;
    } else if (x == 2) {
        return 0x22;
    }
    return 0x33;
}

control Early(inout data_h p) {
    apply {
        if (p.a == 2)
            return;
        p.d = 1;
    }
}

control Test(inout headers_t hdr) {
    apply {
        Early.apply(hdr.p);
        hdr.p.c = classify(hdr.p.a, hdr.p.b);
    }
}

#include "end.p4"
