// A parser error drops the packet, and runs no table, though its checksum has failed as well.
#include "../blocks.p4"

header data_h { bit<8> a; bit<8> b; }
header long_h { bit<640> data; }
struct headers_t { data_h h; long_h tail; }
struct meta_t { bool is_bad; }

INGRESS_PARSER {
    Checksum() sum;
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        sum.add(hdr.h);
        md.is_bad = sum.verify();
        transition select(hdr.h.a) { 1: accept; 0xff: accept; 3: tail; }
    }
    state tail { pkt.extract(hdr.tail); transition accept; }
}

INGRESS {
    Register<bit<8>, bit<1>>(1) seen;
    RegisterAction<bit<8>, bit<1>, bit<8>>(seen) count = {
        void apply(inout bit<8> value, out bit<8> result) { value = value + 1; result = value; }
    };
    apply {
        FORWARD;
        hdr.h.b = count.execute(0);
        if (md.is_bad) { hdr.h.a = 0xbb; }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
