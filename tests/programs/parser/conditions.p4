// Ranges, `if`, `verify` and a computed key all become rows of masks.
#include "../blocks.p4"

error { TooHigh }
header data_h { bit<8> a; bit<8> b; bit<8> verdict; }
struct headers_t { data_h h; }
struct meta_t { bit<8> verdict; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.a) { 10..99: in_range; default: rest; }
    }
    state in_range { md.verdict = md.verdict | 1; transition rest; }
    state rest {
        if (hdr.h.b != 5) { md.verdict = md.verdict | 2; }
        transition select((hdr.h.a & 15) + 1) { 8: seven; default: last; }
    }
    state seven { md.verdict = md.verdict | 4; transition last; }
    state last { verify(hdr.h.b < 200, error.TooHigh); md.verdict = md.verdict | 8; transition accept; }
}

INGRESS { apply { FORWARD; hdr.h.verdict = md.verdict; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
