// A parameter is a copy: writing the argument under another name does not change it.
#include "begin.p4"

control Bump(in bit<8> before, inout data_h p) {
    apply {
        p.a = p.a + 1;
        p.b = before;
    }
}

control Test(inout headers_t hdr) {
    action store(inout bit<8> place) {
        place = 7;
        hdr.p.d = hdr.p.c;
    }
    apply {
        Bump.apply(hdr.p.a, hdr.p);
        store(hdr.p.c);
    }
}

#include "end.p4"
