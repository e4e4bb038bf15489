// Two tables write two nibbles that a third matches. In one byte they would cost a stage.
#define LOCALS \
    action put_low(bit<4> v) { md.t[3:0] = v; } \
    action put_high(bit<4> v) { md.u[3:0] = v; } \
    action put(bit<32> v) { hdr.p.a = v; } \
    table t { key = { hdr.p.g : exact; } actions = { put_low; } } \
    table u { key = { hdr.p.h : exact; } actions = { put_high; } } \
    table both { key = { md.t[3:0] : exact; md.u[3:0] : exact; } actions = { put; } }
#define BODY \
    t.apply(); \
    u.apply(); \
    both.apply();
#include "../cases/frame.p4"
