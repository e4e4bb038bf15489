// An early exit need not hold up the tables after it.
// stages: 1
#define LOCALS \
    action put(bit<32> v) { hdr.p.a = v; } \
    table t { key = { hdr.p.k : exact; } actions = { put; } default_action = put(7); }
#define BODY \
    if (hdr.p.g == 3) { exit; } \
    t.apply(); \
    if (hdr.p.h == 4) { exit; } \
    hdr.p.b = hdr.p.c;
#include "../cases/frame.p4"
