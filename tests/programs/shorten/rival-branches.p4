// Each table's second step holds the thread for a stage. With flags in place of the branches, they overlap.
// stages: 3
#define STEPS(n, x) \
    action twice##n(bit<32> v) { hdr.p.x = (hdr.p.x ^ v) + hdr.p.x; } \
    table t##n { key = { hdr.p.g : exact; } actions = { twice##n; } }
#define LOCALS STEPS(0, a) STEPS(1, b) STEPS(2, c) STEPS(3, d) \
    action put(bit<16> v) { hdr.p.e = v; } \
    table u { key = { hdr.p.e : exact; } actions = { put; } } \
    table v { key = { hdr.p.e : exact; } actions = { put; } } \
    table w { key = { hdr.p.e : exact; } actions = { put; } }
#define BODY t0.apply(); t1.apply(); t2.apply(); t3.apply(); u.apply(); v.apply(); w.apply();
#include "../cases/frame.p4"
