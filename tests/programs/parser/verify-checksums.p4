// Two checksums on one unit, at odd offsets, one of them over two states.
#include "../blocks.p4"

header flags_h { bit<6> zero; bit<1> second; bit<1> first; }
header outer_h { bit<8> has_option; bit<24> data; bit<16> sum; }
header option_h { bit<32> data; }
header inner_h { bit<16> data; bit<16> sum; }
struct headers_t { flags_h h; outer_h outer; option_h option; inner_h inner; }
struct meta_t { bool first; bool second; }

INGRESS_PARSER {
    Checksum() outer_sum;
    Checksum() inner_sum;
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        pkt.extract(hdr.outer);
        outer_sum.add(hdr.outer);
        transition select(hdr.outer.has_option) { 1: option; default: inner; }
    }
    state option { pkt.extract(hdr.option); outer_sum.add(hdr.option); transition inner; }
    state inner {
        md.first = outer_sum.verify();
        pkt.extract(hdr.inner);
        inner_sum.add(hdr.inner);
        md.second = inner_sum.verify();
        transition accept;
    }
}

INGRESS { apply { FORWARD; hdr.h = { 0, (bit<1>)md.second, (bit<1>)md.first }; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
