// Entries share a member, and follow it when it changes.
// model: no, its harness has no members
#define LOCALS \
    ActionProfile(1024) marks; \
    action mark(bit<32> value) { hdr.p.b = value; } \
    action flag() { hdr.p.f = 0xFF; } \
    table flows { \
        key = { hdr.p.c : exact; } \
        actions = { mark; flag; } \
        implementation = marks; \
    }
#define BODY \
    flows.apply();
#include "frame.p4"
