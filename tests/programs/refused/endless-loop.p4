// A loop must end by its counter.
#include "../language/begin.p4"

control Test(inout headers_t hdr) {
    apply {
        for (bit<8> i = 0; i < hdr.p.a; i += 1) // error: the chip has no loops
            hdr.p.b += 1;
    }
}

#include "../language/end.p4"
