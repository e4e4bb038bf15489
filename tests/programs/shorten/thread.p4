// A flag remembers a hit, and is tested further on. What it guards can follow the hit itself.
// stages: 1
#define LOCALS \
    action put(bit<32> v) { hdr.p.a = v; } \
    table t { key = { hdr.p.b : exact; } actions = { put; } }
#define BODY \
    bool found = t.apply().hit; \
    hdr.p.e = 7; \
    if (found) { hdr.p.c = 1; } else { hdr.p.d = 2; }
#include "../cases/frame.p4"
