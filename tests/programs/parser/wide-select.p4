// A select on 72 bits, where the match registers have 32.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<8> c; bit<8> verdict; }
struct headers_t { data_h h; }
struct meta_t { bit<8> verdict; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.a, hdr.h.b, hdr.h.c) {
            (0x01020304, 0x05060708, 9): one;
            (0x01020000 &&& 0xffff0000, _, 7): two;
            (_, 0x05060708, _): three;
            default: accept;
        }
    }
    state one { md.verdict = 1; transition accept; }
    state two { md.verdict = 2; transition accept; }
    state three { md.verdict = 3; transition accept; }
}

INGRESS { apply { FORWARD; hdr.h.verdict = md.verdict; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
