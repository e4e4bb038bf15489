// Tables with different actions, in one stage and in another, share a profile that offers all of them.
// model: no, its harness has no profiles
// driver: yes
#define LOCALS \
    ActionProfile(2048) marks; \
    action set_b(bit<32> value) { hdr.p.b = value; } \
    action set_c(bit<32> value, bit<16> w) { hdr.p.c = value; hdr.p.f = w; } \
    action set_d(bit<8> value) { hdr.p.h = value; } \
    table first { key = { hdr.p.e : exact; } actions = { set_b; } size = 512; implementation = marks; } \
    table second { key = { hdr.p.f : exact; } actions = { set_b; set_c; } size = 512; implementation = marks; } \
    @stage(3) table third { key = { hdr.p.f : exact; } actions = { set_d; } size = 512; implementation = marks; }
#define BODY \
    if (hdr.p.g == 0) { first.apply(); } else if (hdr.p.g == 1) { second.apply(); } else { third.apply(); }
#include "../cases/frame.p4"
