// Every value in braces is read before any field is written.
#include "begin.p4"

control Test(inout headers_t hdr) {
    apply {
        hdr.p = {b = hdr.p.a, a = hdr.p.b, d = hdr.p.c, c = hdr.p.d};
        hdr.first = {kind = 3, ...};
    }
}

#include "end.p4"
