// A sub-parser applied twice, and an `if` in a state.
#include "begin.p4"

#define HAS_PARSER

parser Tag(packet_in pkt, out tag_h tag) {
    state start {
        transition select(pkt.lookahead<tag_h>().kind) {
            0x80 &&& 0x80 : present;
            default : accept;
        }
    }
    state present {
        pkt.extract(tag);
        transition accept;
    }
}

parser Rest(packet_in pkt, inout headers_t hdr) {
    Tag() tag;
    state start {
        if (hdr.p.a == 1)
            tag.apply(pkt, hdr.first);
        tag.apply(pkt, hdr.second);
        transition accept;
    }
}

control Test(inout headers_t hdr) {
    apply {
        if (hdr.first.isValid())
            hdr.p.c = hdr.first.value;
        if (hdr.second.isValid())
            hdr.p.d = hdr.second.value;
    }
}

#include "end.p4"
