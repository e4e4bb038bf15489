// Hashes and checksums whose two forms a solver cannot compare as they stand.
// flags: --target tofino2
#include "../blocks.p4"

header first_h { bit<8> kind; bit<64> a; bit<64> b; bit<16> c; bit<16> d; bit<16> e; }
header summed_h { bit<8> kind; bit<8> mark; bit<64> a; bit<64> b; bit<16> sum; }
struct headers_t { first_h h; summed_h summed; }
struct meta_t { bit<16> zero; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        md.zero = 0;
        transition select(hdr.h.kind) { 1: summed; default: accept; }
    }
    state summed { pkt.extract(hdr.summed); transition accept; }
}

INGRESS {
    Hash<bit<16>>(HashAlgorithm_t.CRC16) inner;
    Hash<bit<16>>(HashAlgorithm_t.CRC16) outer;
    Hash<bit<16>>(HashAlgorithm_t.CRC16) last;
    apply {
        FORWARD;
        bit<16> digest = inner.get({ hdr.h.a, hdr.h.b, md.zero });
        hdr.h.c = outer.get({ digest, hdr.h.a });
        hdr.h.d = digest + 0x9e40;
        bit<16> copy;
        if (digest == 0x42d4)
            copy = digest;
        else
            copy = digest | 1;
        hdr.h.e = last.get({ copy, hdr.h.b });
        if (digest != digest)
            hdr.summed.setInvalid();
        hdr.summed.a = hdr.summed.a ^ (bit<64>)md.zero;
        hdr.summed.mark = 0x81;
    }
}

INGRESS_DEPARSER {
    Checksum() sum;
    apply {
        if (hdr.summed.isValid())
            hdr.summed.sum = sum.update({ hdr.summed.kind, hdr.summed.mark, hdr.summed.a, hdr.summed.b });
        pkt.emit(hdr);
    }
}

PLAIN_EGRESS
MAIN
