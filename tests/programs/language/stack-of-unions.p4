// A loop fills the next union of a stack with whichever member comes.
#include "begin.p4"

#define HAS_PARSER

parser Rest(packet_in pkt, inout headers_t hdr) {
    state start {
        transition select(pkt.lookahead<bit<8>>()) {
            1 : tag;
            2 : wide;
            default : accept;
        }
    }
    state tag {
        pkt.extract(hdr.options.next.tag);
        transition start;
    }
    state wide {
        pkt.extract(hdr.options.next.wide);
        transition start;
    }
}

control Test(inout headers_t hdr) {
    apply {
        if (hdr.options[1].tag.isValid())
            hdr.p.a = hdr.options[1].tag.value;
        hdr.options[0].tag.setInvalid();
    }
}

#include "end.p4"
