// A mirror carries 32 bytes.
#include "../blocks.p4"

header data_h { bit<272> a; }
struct headers_t { data_h h; }
struct meta_t { MirrorId_t session; }

PLAIN_INGRESS_PARSER

INGRESS { apply { dprsr.mirror_type = hdr.h.a[2:0]; } }

INGRESS_DEPARSER {
    Mirror() mirror;
    apply {
        if (dprsr.mirror_type == 1) { mirror.emit(md.session, hdr.h); } // error: at most 32 bytes
    }
}

PLAIN_EGRESS
MAIN
