// A type that has no list mirrors nothing, whatever the containers hold.
// model: no, its harness has no mirror sessions
#include "../blocks.p4"

header data_h { bit<8> kind; bit<32> a; }
struct headers_t { data_h h; }
struct meta_t { MirrorId_t session; }

PLAIN_INGRESS_PARSER

INGRESS {
    apply {
        FORWARD;
        md.session = 5;
        hdr.h.a = hdr.h.a + 1;
        dprsr.mirror_type = (MirrorType_t)hdr.h.kind;
    }
}

INGRESS_DEPARSER {
    Mirror() mirror;
    apply {
        if (dprsr.mirror_type == 1) { mirror.emit(md.session); }
        pkt.emit(hdr);
    }
}

PLAIN_EGRESS
MAIN
