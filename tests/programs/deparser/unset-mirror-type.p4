// Ingress takes a mirror back, or gives a type that has no list. Such packets must still go to session 0.
#include "../blocks.p4"

header data_h { bit<8> a; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    apply {
        dprsr.drop_ctl = 1;
        if (hdr.h.a == 1) { invalidate(dprsr.mirror_type); } else { dprsr.mirror_type = 5; }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
