// One temporary holds two values that have nothing to do with each other.
// stages: 1
#define LOCALS \
    action put(bit<32> v) { md.t = v; } \
    table t { key = { hdr.p.k : exact; } actions = { put; } default_action = put(7); } \
    table u { key = { hdr.p.g : exact; } actions = { put; } default_action = put(9); }
#define BODY \
    t.apply(); \
    hdr.p.a = hdr.p.a + md.t; \
    u.apply(); \
    hdr.p.b = hdr.p.b + md.t;
#include "../cases/frame.p4"
