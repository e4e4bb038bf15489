// A hit resets the time for which an entry has been idle.
// model: no, its harness cannot read idle times
#define LOCALS \
    action flag() { hdr.p.f = 0xFF; } \
    table flows { \
        key = { hdr.p.c : exact; } \
        actions = { flag; } \
        idle_timeout = true; \
    }
#define BODY \
    flows.apply();
#include "frame.p4"
