// A table may write either of two headers, of which a packet has one. The other must not notice.
#include "../blocks.p4"

header first_h { bit<8> kind; bit<8> x; }
header word_h { bit<32> w; }
struct headers_t { first_h h; word_h a; word_h b; }
struct meta_t { bit<32> early; bit<32> late; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.kind) { 1: at_a; 2: at_b; default: accept; }
    }
    state at_a { pkt.extract(hdr.a); transition accept; }
    state at_b { pkt.extract(hdr.b); transition accept; }
}

INGRESS {
    action flip_a(bit<32> note) { hdr.a.w = hdr.a.w ^ 1; md.early = note; }
    action flip_b() { hdr.b.w = hdr.b.w ^ 2; }
    action mark(bit<32> note) { md.late = note; }
    action set_x(bit<8> x) { hdr.h.x = x; }
    table flips { key = { hdr.h.x : exact; } actions = { flip_a; flip_b; } size = 16; }
    table marks { key = { md.early : exact; } actions = { mark; } size = 16; }
    table result { key = { md.late : exact; } actions = { set_x; } size = 16; }
    apply {
        FORWARD;
        flips.apply();
        marks.apply();
        result.apply();
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
