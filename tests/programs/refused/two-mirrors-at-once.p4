// Both conditions can hold.
#include "../blocks.p4"

header data_h { bit<8> a; bit<8> b; MirrorId_t session; bit<6> pad; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER
PLAIN_INGRESS

INGRESS_DEPARSER {
    Mirror() mirror;
    apply {
        if (hdr.h.a == 1) { mirror.emit(hdr.h.session); }
        if (hdr.h.b == 1) { mirror.emit(hdr.h.session); } // error: only one mirror
    }
}

PLAIN_EGRESS
MAIN
