// Each table overrides those before it, so they can run in the opposite order until one writes.
// stages: 1
#define LOCALS \
    action put(bit<32> v) { hdr.p.a = v; } \
    action mark() { hdr.p.e = 1; } \
    table t { key = { hdr.p.b : exact; } actions = { put; } } \
    table u { key = { hdr.p.c : exact; } actions = { put; } } \
    table v { key = { hdr.p.d : exact; } actions = { put; mark; } }
#define BODY t.apply(); u.apply(); v.apply();
#include "../cases/frame.p4"
