// Comparisons that an action's ALUs make in one step: of two fields, and of a field with a parameter.
// flags: --target tofino2
#define LOCALS \
    bool below; \
    bool same; \
    bool not_above; \
    bool signed_below; \
    action test(bit<16> wanted, bit<8> limit) { \
        below = hdr.p.a < hdr.p.b; \
        same = hdr.p.e == wanted; \
        not_above = hdr.p.g <= limit; \
        signed_below = (int<32>)hdr.p.c < (int<32>)hdr.p.d; \
    } \
    table tests { \
        key = { hdr.p.k : exact; } \
        actions = { test; } \
    }
#define BODY \
    tests.apply(); \
    if (below) { hdr.p.h = 1; } \
    if (same) { hdr.p.f = 2; } \
    if (not_above) { hdr.p.x = 3; } \
    if (signed_below) { hdr.p.z = 4; }
#include "../cases/frame.p4"
