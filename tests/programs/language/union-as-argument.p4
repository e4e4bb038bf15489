// An action that makes one member of its union parameter valid makes the others invalid.
#include "begin.p4"

#define HAS_PARSER

parser Rest(packet_in pkt, inout headers_t hdr) {
    state start {
        pkt.extract(hdr.either.wide);
        transition accept;
    }
}

control Test(inout headers_t hdr) {
    action narrow(inout either_h either) {
        either.tag = {0x0A, 0x0B};
    }
    apply {
        if (hdr.p.a == 1)
            narrow(hdr.either);
    }
}

#include "end.p4"
