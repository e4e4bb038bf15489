// With true egress accounting, a counter takes the length with which a packet leaves.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<112> bits; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER PLAIN_INGRESS PLAIN_INGRESS_DEPARSER
EGRESS_PARSER { state start { pkt.extract(intr); pkt.extract(hdr.h); transition accept; } }
EGRESS {
    Counter<bit<32>, bit<8>>(4, CounterType_t.BYTES, true) sent;
    Counter<bit<32>, bit<8>>(4, CounterType_t.BYTES) came;
    apply { sent.count(1); came.count(1); hdr.h.setInvalid(); }
}
PLAIN_EGRESS_DEPARSER MAIN
