// One statement for each kind of instruction. tests/check.bats breaks them one by one.
#define LOCALS \
    bit<12> count; bit<12> part; bit<12> level; \
    action start(bit<12> value) { count = value; part = value; level = value; } \
    table zeroth { key = { hdr.p.c : exact; } actions = { start; } } \
    action work(bit<16> e, bit<32> a, bit<32> b) { \
        count = count + 1; \
        part = part >> 3; \
        level = level |+| 3; \
        hdr.p.e = e; \
        hdr.p.h = hdr.p.h ^ hdr.p.k; \
        hdr.p.x = hdr.p.x + hdr.p.z; \
        hdr.p.a = a; \
        hdr.p.b = b; \
    } \
    action mark() { hdr.p.n = 2; } \
    table first { key = { md.t : ternary; } actions = { work; mark; NoAction; } } \
    action note(bit<32> d) { hdr.p.d = d; } \
    table second { key = { count : exact; part : exact; level : exact; } actions = { note; NoAction; } } \
    action again(bit<16> f) { hdr.p.f = f; } \
    table third { key = { count : exact; } actions = { again; } }
#define BODY \
    zeroth.apply(); \
    first.apply(); \
    if (hdr.p.c == 5) { second.apply(); } \
    third.apply();
#include "../cases/frame.p4"
