// An extern that the architecture lacks.
#include "../language/begin.p4"

extern void encrypt(inout bit<8> x);

control Test(inout headers_t hdr) {
    apply { encrypt(hdr.p.a); } // error: the chip has no extern function 'encrypt'
}

#include "../language/end.p4"
