// A table matches a copy, and so can match the original.
// stages: 1
#define LOCALS \
    action put(bit<32> v) { hdr.p.b = v; } \
    table t { key = { md.t : exact; } actions = { put; } default_action = put(7); }
#define BODY \
    md.t = hdr.p.a; \
    t.apply();
#include "../cases/frame.p4"
