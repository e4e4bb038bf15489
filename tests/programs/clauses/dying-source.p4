// The source is dead once the sum is made, so the two may share a container unless the clause can run twice.
#define LOCALS \
    action first() { md.t = hdr.p.a + hdr.p.b; } \
    action second(bit<32> v) { md.u = md.t + v; } \
    action third(bit<32> v) { hdr.p.c = md.u ^ v; } \
    table one { actions = { second; } default_action = second(7); } \
    table two { actions = { third; } default_action = third(9); }
#define BODY \
    first(); one.apply(); two.apply();
#include "../cases/frame.p4"
