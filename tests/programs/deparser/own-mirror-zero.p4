// With this annotation, a packet that never sets mirror_type is not mirrored.
// model: no, its harness has no mirror sessions
#include "../blocks.p4"

@disable_reserved_i2e_drop_implementation
header data_h { bit<8> a; }
struct headers_t { data_h h; }
struct meta_t { MirrorId_t session; }

PLAIN_INGRESS_PARSER
INGRESS { apply { FORWARD; md.session = 5; if (hdr.h.a == 1) { dprsr.mirror_type = 0; } } }

INGRESS_DEPARSER {
    Mirror() mirror;
    apply {
        if (dprsr.mirror_type == 0) { mirror.emit(md.session); }
        pkt.emit(hdr);
    }
}

PLAIN_EGRESS
MAIN
