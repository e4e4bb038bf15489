// One table, applied on two paths that exclude each other.
// stages: 1
#define LOCALS \
    action put(bit<32> v) { hdr.p.a = v; } \
    table t { key = { hdr.p.k : exact; } actions = { put; } default_action = put(7); }
#define BODY \
    if (hdr.p.g == 3) { \
        t.apply(); \
        hdr.p.b = 1; \
    } else if (hdr.p.h == 4) { \
        hdr.p.c = 2; \
        t.apply(); \
    }
#include "../cases/frame.p4"
