// A checksum under a flag, over a constant, a field listed twice, and halves of bytes.
#include "../blocks.p4"

header data_h { bit<7> other; bit<1> renews; bit<4> high; bit<4> low; bit<16> a; bit<16> b; bit<16> sum; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS_DEPARSER {
    Checksum() sum;
    apply {
        if (hdr.h.renews == 1) {
            hdr.h.sum = sum.update({ hdr.h.a, hdr.h.b, 16w0x1200, hdr.h.b, 4w0, hdr.h.low, 4w8, hdr.h.high });
        }
        pkt.emit(hdr);
    }
}

PLAIN_INGRESS
PLAIN_EGRESS
MAIN
