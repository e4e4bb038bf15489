// The longest prefix wins whatever the order of entries, and among ranges the highest priority.
// model: no, its harness cannot write a range
#define LOCALS \
    action mark(bit<32> value) { hdr.p.b = value; } \
    action band(bit<8> value) { hdr.p.f = value; } \
    table routes { \
        key = { hdr.p.a : lpm; } \
        actions = { mark; } \
    } \
    table bands { \
        key = { hdr.p.c : range; hdr.p.e : ternary; } \
        actions = { band; } \
    }
#define BODY \
    routes.apply(); bands.apply();
#include "frame.p4"
