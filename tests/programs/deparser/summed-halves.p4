// Both bytes of a field are in the high halves of a checksum's words, which one container cannot give.
#include "../blocks.p4"

header data_h { bit<16> a; bit<16> sum; }
struct headers_t { data_h h; }
struct meta_t { bit<16> shifted; }

PLAIN_INGRESS_PARSER
INGRESS { apply { FORWARD; md.shifted = hdr.h.a << 3; hdr.h.a = hdr.h.a + 1; } }

INGRESS_DEPARSER {
    Checksum() sum;
    apply {
        hdr.h.sum = sum.update({ hdr.h.a[15:8], md.shifted[7:0], hdr.h.a[7:0], md.shifted[15:8] });
        pkt.emit(hdr);
    }
}

PLAIN_EGRESS
MAIN
