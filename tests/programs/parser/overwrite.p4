// The chip only ORs, so a write that a later state may replace has to wait until it is final.
#include "../blocks.p4"

header first_h { bit<8> next; bit<8> last; bit<16> kind; }
header more_h { bit<8> next; bit<8> value; }
struct headers_t { first_h h; more_h a; more_h b; }
struct meta_t { bit<16> kind; bit<8> last; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        md = { 7, hdr.h.kind[15:8] };
        transition select(hdr.h.next) { 1: a; default: accept; }
    }
    state a {
        pkt.extract(hdr.a);
        md = { 1, hdr.a.value };
        transition select(hdr.a.next) { 1: b; default: accept; }
    }
    state b { pkt.extract(hdr.b); md = { 0x86dd, hdr.b.value }; transition accept; }
}

INGRESS { apply { FORWARD; hdr.h.kind = md.kind; hdr.h.last = md.last; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
