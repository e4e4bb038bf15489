// CUSTOM names no algorithm by itself.
#include "../language/begin.p4"

control Test(inout headers_t hdr) {
    Hash<bit<8>>(HashAlgorithm_t.CUSTOM) hash; // error: needs a CRCPolynomial
    apply { hdr.p.a = hash.get({hdr.p.b}); }
}

#include "../language/end.p4"
