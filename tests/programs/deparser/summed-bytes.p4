// A checksum takes whole bytes of containers, so its data must lie in such bytes even if no emit asks for that:
// metadata that the parser fills in part, metadata that tables write in parts, and a header that stays behind.
#include "../blocks.p4"

header data_h { bit<16> a; bit<16> sum; bit<4> p; bit<4> n; }
header dropped_h { bit<3> x; bit<5> y; bit<1> u; bit<7> v; }
struct headers_t { data_h h; dropped_h dropped; }
struct meta_t { bit<32> widened; bit<16> pieced; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        pkt.extract(hdr.dropped);
        md.widened = (bit<32>)hdr.h.n;
        transition accept;
    }
}

INGRESS {
    action set_low() { md.pieced[2:0] = 5; }
    action set_high() { md.pieced[11:3] = 0x1FF; }
    table low { key = { hdr.h.p : exact; } actions = { set_low; } default_action = set_low(); size = 16; }
    table high { key = { hdr.dropped.y : exact; } actions = { set_high; } default_action = set_high(); size = 16; }
    apply { FORWARD; low.apply(); high.apply(); }
}

INGRESS_DEPARSER {
    Checksum() sum;
    apply {
        hdr.h.sum = sum.update({ hdr.h.a, md.widened, md.pieced, hdr.dropped.x, hdr.dropped.y, hdr.dropped.u, hdr.dropped.v });
        pkt.emit(hdr.h);
    }
}

PLAIN_EGRESS
MAIN
