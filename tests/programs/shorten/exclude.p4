// No packet has both values of g, so the tables under the two conditions do not wait for each other.
// stages: 1
#define LOCALS \
    action put(bit<32> v) { hdr.p.a = v; } \
    table t { key = { hdr.p.b : exact; } actions = { put; } } \
    table u { key = { hdr.p.a : exact; } actions = { put; } }
#define BODY \
    if (hdr.p.g == 1) { t.apply(); } \
    hdr.p.e = 7; \
    if (hdr.p.g == 2 || hdr.p.g == 5) { u.apply(); }
#include "../cases/frame.p4"
