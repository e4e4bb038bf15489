// A sum that needs nothing from the table whose result guards it.
// stages: 2
#define LOCALS \
    action put(bit<32> v) { md.t = v; } \
    table t { key = { hdr.p.k : exact; } actions = { put; } default_action = put(7); }
#define BODY \
    t.apply(); \
    if (md.t == 7) { \
        md.u = hdr.p.b + hdr.p.c; \
        hdr.p.a = md.u ^ hdr.p.d; \
    }
#include "../cases/frame.p4"
