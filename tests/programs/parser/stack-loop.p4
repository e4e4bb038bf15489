// A loop fills a stack, keeps a field of its last element, and stops when the stack is full.
#include "../blocks.p4"

header first_h { bit<8> depth; bit<8> ttl; }
header label_h { bit<20> label; bit<3> class; bit<1> bottom; bit<8> ttl; }
struct headers_t { first_h h; label_h[3] labels; }
struct meta_t { bit<8> depth; bit<8> ttl; }

INGRESS_PARSER {
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); md.depth = 0; transition label; }
    state label {
        pkt.extract(hdr.labels.next);
        md = { md.depth + 1, hdr.labels.last.ttl };
        transition select(hdr.labels.last.bottom) { 0: label; 1: accept; }
    }
}

INGRESS { apply { FORWARD; hdr.h = { md.depth, md.ttl }; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
