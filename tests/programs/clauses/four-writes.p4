// Four independent operations of 32 bits, which one clause can hold unless something limits it.
#define LOCALS \
    action fill(bit<32> v) { hdr.p.a = v; hdr.p.b = hdr.p.b + v; hdr.p.c = hdr.p.c ^ v; hdr.p.d = hdr.p.d | v; } \
    table t { key = { hdr.p.k : ternary; } actions = { fill; } default_action = fill(0x01020304); }
#define BODY \
    t.apply();
#include "../cases/frame.p4"
