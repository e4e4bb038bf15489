// Sixty headers exclude each other, and each is written from one field under a test of its own. So all lie in one
// MAU group, where their tables conflict: nothing in the control shows that a packet runs only one of them.
#include "../blocks.p4"

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define ALL(X) TEN(X, 1) TEN(X, 2) TEN(X, 3) TEN(X, 4) TEN(X, 5) TEN(X, 6)
#define MEMBER(n) option_h o##n;
#define CASE(n) n: option##n;
#define STATE(n) state option##n { pkt.extract(hdr.o##n); transition accept; }
#define WRITE(n) if (hdr.o##n.isValid()) { hdr.o##n.value = hdr.h.value; }

header data_h { bit<16> kind; bit<16> value; }
header option_h { bit<16> key; bit<16> value; }
struct headers_t { data_h h; ALL(MEMBER) }
struct meta_t { }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.kind) { ALL(CASE) default: accept; }
    }
    ALL(STATE)
}

INGRESS { apply { FORWARD; ALL(WRITE) } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
