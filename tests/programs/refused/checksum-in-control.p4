// Each method has its place.
#include "../language/begin.p4"

control Test(inout headers_t hdr) {
    Checksum() sum;
    apply { sum.add(hdr.p); } // error: Checksum.add can be called only in a parser
}

#include "../language/end.p4"
