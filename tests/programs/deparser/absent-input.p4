// A header that is absent or dropped adds nothing to a checksum; one at an odd offset is swapped.
#include "../blocks.p4"

header first_h { bit<8> has_option; bit<8> drops; bit<8> a; bit<16> sum; }
header option_h { bit<8> a; bit<16> b; }
struct headers_t { first_h h; option_h option; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.has_option) { 1: option; default: accept; }
    }
    state option { pkt.extract(hdr.option); transition accept; }
}

INGRESS { apply { FORWARD; if (hdr.h.drops == 1) { hdr.option.setInvalid(); } } }

INGRESS_DEPARSER {
    Checksum() sum;
    apply {
        hdr.h.sum = sum.update({ hdr.h.has_option, hdr.h.drops, hdr.h.a, hdr.option.a, hdr.option.b }, true);
        pkt.emit(hdr);
    }
}

PLAIN_EGRESS
MAIN
