// Three bytes wait for their select beyond the window, while another select takes all the match registers.
// flags: --target tofino2
#include "../blocks.p4"

header first_h { bit<8> result; bit<24> key; }
header far_h { bit<320> data; bit<32> key; }
struct headers_t { first_h h; far_h far; }
struct meta_t { bit<8> result; }

INGRESS_PARSER {
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); transition select(hdr.h.result[0:0]) { 1: far; 0: accept; } }
    state far { pkt.extract(hdr.far); transition select(hdr.far.key) { 0x0a0b0c0d: back; default: accept; } }
    state back { transition select(hdr.h.key) { 0x020304: one; 0x030201: two; default: three; } }
    state one { md.result = 1; transition accept; }
    state two { md.result = 2; transition accept; }
    state three { md.result = 3; transition accept; }
}

INGRESS { apply { hdr.h.result = md.result; FORWARD; } }
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
