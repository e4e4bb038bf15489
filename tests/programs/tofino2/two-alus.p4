// A counter and a meter that one half of a stage cannot hold.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<16> index; bit<8> color; bit<8> pad; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Counter<bit<64>, bit<16>>(32768, CounterType_t.PACKETS_AND_BYTES) seen;
    Meter<bit<16>>(32768, MeterType_t.PACKETS) rate;
    apply {
        FORWARD;
        seen.count(hdr.h.index);
        hdr.h.color = rate.execute(hdr.h.index);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
