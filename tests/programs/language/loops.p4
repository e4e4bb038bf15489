// Loops are unrolled, with their break and continue.
#include "begin.p4"

control Test(inout headers_t hdr) {
    apply {
        for (bit<8> i = 0; i < 4; i += 1) {
            if (i == 1)
                continue;
            if (hdr.p.a == i)
                break;
            hdr.p.b |= 8w1 << i;
        }
        for (bit<8> i in 1 .. 3)
            hdr.p.c += i;
        for (bit<8> bits in {0x10, 0x03})
            hdr.p.d ^= bits;
    }
}

#include "end.p4"
