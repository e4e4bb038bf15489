// The action that calls the register can also add to its result.
// stages: 1
#define LOCALS \
    Register<bit<32>, bit<8>>(256) cells; \
    RegisterAction<bit<32>, bit<8>, bit<32>>(cells) next = { void apply(inout bit<32> c, out bit<32> o) { o = c; c = c + 1; } }; \
    action take(bit<8> i) { md.t = next.execute(i); } \
    table t { key = { hdr.p.b : exact; } actions = { take; } }
#define BODY t.apply(); hdr.p.a = hdr.p.c + md.t;
#include "../cases/frame.p4"
