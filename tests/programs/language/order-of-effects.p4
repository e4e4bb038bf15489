// Operands and arguments are evaluated from left to right, and && stops early.
#include "begin.p4"

bit<8> next(inout bit<8> counter) {
    counter = counter + 1;
    return counter;
}

control Test(inout headers_t hdr) {
    apply {
        hdr.p.b = hdr.p.a ^ next(hdr.p.a);
        if (hdr.p.d == 1 && next(hdr.p.c) == 4)
            hdr.p.d = 0xAA;
    }
}

#include "end.p4"
