// A table's key and a loop's list are read before what follows them has its effects.
#include "begin.p4"

bit<8> step(inout bit<8> x) {
    x = x + 1;
    return x;
}

control Test(inout headers_t hdr) {
    action mark() {
        hdr.p.b = 0xBB;
    }
    table steps {
        key = {
            hdr.p.a : exact;
            step(hdr.p.a) : exact @name("next");
        }
        actions = { mark; }
        const entries = { (1, 2) : mark; }
    }
    apply {
        steps.apply();
        for (bit<8> x in {hdr.p.c, hdr.p.d})
            hdr.p.d = x + 1;
    }
}

#include "end.p4"
