// Two headers are equal if both are invalid, or both are valid and hold the same.
#include "begin.p4"

#define HAS_PARSER

parser Rest(packet_in pkt, inout headers_t hdr) {
    state start {
        transition select(hdr.p.a) {
            1 : one;
            2 : two;
            default : accept;
        }
    }
    state two {
        pkt.extract(hdr.first);
        transition one;
    }
    state one {
        pkt.extract(hdr.second);
        transition accept;
    }
}

control Test(inout headers_t hdr) {
    apply {
        if (hdr.first == hdr.second)
            hdr.p.d = 1;
    }
}

#include "end.p4"
