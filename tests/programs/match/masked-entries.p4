// The driver refuses a program with an entry that has a bit outside its key's mask.
// driver: yes
#define LOCALS \
    action set_b(bit<32> value) { hdr.p.b = value; } \
    action set_c(bit<32> value) { hdr.p.c = value; } \
    table whole { \
        key = { hdr.p.f & 0xFF0 : exact @name("f"); } \
        actions = { set_b; } \
        const entries = { 0x11 : set_b(1); 0x20 : set_b(2); } \
    } \
    table part { \
        key = { hdr.p.f & 0xFF0 : ternary @name("f"); } \
        actions = { set_c; } \
        const entries = { 0x11 &&& 0xFF : set_c(1); 0x20 &&& 0xFF : set_c(2); } \
    }
#define BODY whole.apply(); part.apply();
#include "../cases/frame.p4"
