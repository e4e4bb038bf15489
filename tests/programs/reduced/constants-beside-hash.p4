// flags: --target tofino2
// Statements with no table hash and use constants, which must all be packed into the immediate path.
#include "../blocks.p4"

header h_t {
    bit<30> a; bit<32> b; bit<8> c; bit<48> d; bit<7> e; bit<8> f; bit<24> g; bit<48> i; bit<12> j; bit<7> k;
    bit<8> sum;
}
struct headers_t { h_t h; }
struct meta_t { bit<48> wide; bit<32> word; }

PLAIN_INGRESS_PARSER

INGRESS {
    Hash<bit<8>>(HashAlgorithm_t.CRC32) hash;
    apply {
        FORWARD;
        hdr.h.sum = hash.get({ md.wide, md.word });
        hdr.h.c = 0x7f - hdr.h.d[26:19];
        hdr.h.i = (bit<48>)hdr.h.sum - 0xa95c8d5aa504;
        hdr.h.e = ((bit<5>)hdr.h.d - (bit<5>)hdr.h.c <= 0x18 ? hdr.h.a[17:11] : hdr.h.k) | (bit<7>)hdr.h.d;
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
