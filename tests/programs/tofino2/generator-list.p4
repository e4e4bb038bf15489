// Ingress triggers the packet generator, and gives it a header.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<16> kind; bit<16> value; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS {
    apply {
        if (hdr.h.kind == 1) {
            dprsr.pktgen = 1;
            dprsr.pktgen_length = 64;
        }
        FORWARD;
    }
}

INGRESS_DEPARSER {
    Pktgen() generator;
    apply {
        generator.emit(hdr.h);
        pkt.emit(hdr);
    }
}

PLAIN_INGRESS_PARSER
PLAIN_EGRESS
MAIN
