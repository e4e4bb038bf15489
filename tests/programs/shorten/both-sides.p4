// Two tables that both sides of a condition apply, so that it decides nothing for them.
// stages: 1
#define LOCALS \
    action put_a(bit<32> v) { hdr.p.a = v; } \
    action put_b(bit<32> v) { hdr.p.b = v; } \
    table t { key = { hdr.p.k : exact; } actions = { put_a; } default_action = put_a(7); } \
    table u { key = { hdr.p.h : exact; } actions = { put_b; } default_action = put_b(9); }
#define BODY \
    if (hdr.p.g == 3) { \
        t.apply(); \
        u.apply(); \
        hdr.p.c = 1; \
    } else { \
        t.apply(); \
        u.apply(); \
        hdr.p.d = 2; \
    }
#include "../cases/frame.p4"
