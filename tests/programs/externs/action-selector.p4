// The hash picks among the enabled members of a group. An entry may also name one member.
// model: no, its harness has no groups
#define LOCALS \
    ActionProfile(1024) marks; \
    Hash<bit<14>>(HashAlgorithm_t.IDENTITY) pick; \
    ActionSelector(marks, pick, SelectorMode_t.FAIR, 8, 4) spread; \
    action mark(bit<32> value) { hdr.p.b = value; } \
    action flag() { hdr.p.f = 0xFF; } \
    table flows { \
        key = { hdr.p.c : exact; hdr.p.d : selector; } \
        actions = { mark; flag; } \
        implementation = spread; \
    }
#define BODY \
    flows.apply();
#include "frame.p4"
