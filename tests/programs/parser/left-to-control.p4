// Sums, copies from far back, and copies that move bits within a byte are done by the control.
#include "../blocks.p4"

header first_h { bit<8> a; bit<8> b; bit<16> x; }
header long_h { bit<320> bytes; }
header tail_h { bit<8> y; bit<8> next; }
header again_h { bit<16> x; }
struct headers_t { first_h h; long_h long; tail_h tail; again_h again; }
struct meta_t { bit<8> sum; bit<4> nibble; bit<16> x; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        md = { hdr.h.a + hdr.h.b, hdr.h.a[3:0], hdr.h.x };
        pkt.extract(hdr.long);
        pkt.extract(hdr.tail);
        transition select(hdr.tail.next) { 1: again; default: accept; }
    }
    state again { pkt.extract(hdr.again); md.x = hdr.again.x; md.nibble = hdr.h.b[7:4]; transition accept; }
}

INGRESS { apply { FORWARD; hdr.h = { md.sum, (bit<8>)md.nibble, md.x }; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
