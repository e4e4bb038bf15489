// Egress mirrors the packet as it leaves, unless it asks for the one that came.
// flags: --target tofino2
// model: no, its harness has no mirror sessions
#include "../blocks.p4"

header data_h { bit<8> wants_input; bit<8> value; }
struct headers_t { data_h h; }
struct meta_t { MirrorId_t session; }

EGRESS_PARSER { state start { pkt.extract(intr); pkt.extract(hdr.h); transition accept; } }

EGRESS {
    apply {
        if (intr.egress_port == 2) {
            md.session = 7;
            dprsr.mirror_type = 9;
            hdr.h.value = 0xee;
        }
        if (hdr.h.wants_input == 1) {
            dprsr.mirror_io_select = 0;
        }
    }
}

EGRESS_DEPARSER {
    Mirror() mirror;
    apply {
        if (dprsr.mirror_type == 9) {
            mirror.emit(md.session);
        }
        pkt.emit(hdr);
    }
}

PLAIN_INGRESS_PARSER
PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
MAIN
