// Making one member of a union valid makes the others invalid.
#include "begin.p4"

#define HAS_PARSER

parser Rest(packet_in pkt, inout headers_t hdr) {
    state start {
        transition select(hdr.p.a) {
            1 .. 2 : tag;
            default : accept;
        }
    }
    state tag {
        pkt.extract(hdr.either.tag);
        transition accept;
    }
}

control Test(inout headers_t hdr) {
    apply {
        if (hdr.either.isValid())
            hdr.p.d = 1;
        if (hdr.p.a == 2)
            hdr.either.wide = {0x0A0B0C0D};
    }
}

#include "end.p4"
