// An action that exits still copies its arguments out.
#include "begin.p4"

control Test(inout headers_t hdr) {
    action stop(inout bit<8> place) {
        place = 9;
        hdr.p.b = hdr.p.a;
        exit;
    }
    apply {
        if (hdr.p.d == 1)
            stop(hdr.p.a);
        hdr.p.c = 5;
    }
}

#include "end.p4"
