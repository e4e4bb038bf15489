// Each deparser updates two checksums.
#include "../blocks.p4"

header data_h { bit<16> a; bit<16> b; bit<16> sum_a; bit<16> sum_b; }
struct headers_t { data_h h; }
struct meta_t {}

#define TWO_CHECKSUMS {                                                                                      \
    Checksum() first;                                                                                        \
    Checksum() second;                                                                                       \
    apply { hdr.h.sum_a = first.update({ hdr.h.a }); hdr.h.sum_b = second.update({ hdr.h.b }); pkt.emit(hdr); } }

PLAIN_INGRESS_PARSER PLAIN_INGRESS
INGRESS_DEPARSER TWO_CHECKSUMS
EGRESS_PARSER { state start { pkt.extract(intr); pkt.extract(hdr.h); transition accept; } }
EGRESS { apply { hdr.h.a = hdr.h.a + 1; } }
EGRESS_DEPARSER TWO_CHECKSUMS
MAIN
