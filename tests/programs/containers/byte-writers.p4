// Ninety tables each write one byte of a header. The chip has too few 8-bit containers to give each its own, but
// the tables fill six stages anyway.
#include "../blocks.p4"

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define ALL(X) TEN(X, 1) TEN(X, 2) TEN(X, 3) TEN(X, 4) TEN(X, 5) TEN(X, 6) TEN(X, 7) TEN(X, 8) TEN(X, 9)
#define BYTE(n) bit<8> f##n;
#define TABLE(n) \
    action set##n(bit<8> v) { hdr.h.f##n = v; } \
    table t##n { key = { hdr.h.key : exact; } actions = { set##n; } size = 64; }
#define USE(n) t##n.apply();

header data_h { bit<32> key; ALL(BYTE) }
struct headers_t { data_h h; }
struct meta_t { }

PLAIN_INGRESS_PARSER

INGRESS {
    ALL(TABLE)
    apply { FORWARD; ALL(USE) }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
