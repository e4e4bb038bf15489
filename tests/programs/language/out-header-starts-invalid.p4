// An out argument is invalid on entry, whatever an earlier state extracted into it.
#include "begin.p4"

#define HAS_PARSER

parser Tag(packet_in pkt, out tag_h tag) {
    state start {
        transition select(pkt.lookahead<bit<8>>()) {
            0x81 : present;
            default : accept;
        }
    }
    state present {
        pkt.extract(tag);
        transition accept;
    }
}

parser Rest(packet_in pkt, inout headers_t hdr) {
    state start {
        pkt.extract(hdr.first);
        Tag.apply(pkt, hdr.first);
        transition accept;
    }
}

control Test(inout headers_t hdr) {
    apply {}
}

#include "end.p4"
