// A copy of what a table has just written.
// stages: 1
#define LOCALS \
    action put(bit<32> v) { md.t = v; } \
    table t { key = { hdr.p.k : exact; } actions = { put; } default_action = put(7); }
#define BODY \
    t.apply(); \
    hdr.p.a = md.t;
#include "../cases/frame.p4"
