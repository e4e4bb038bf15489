// The pointer to a group has 10 bits however few the groups, since the driver fills the SRAM from its top.
// model: no, its harness has no groups
// driver: yes
#define LOCALS \
    ActionProfile(2048) marks; \
    Hash<bit<16>>(HashAlgorithm_t.CRC16) pick; \
    ActionSelector(marks, pick, SelectorMode_t.FAIR, 200, 100) spread; \
    action mark(bit<32> value) { hdr.p.b = value; } \
    table flows { \
        key = { hdr.p.e : exact; hdr.p.a : selector; } \
        actions = { mark; } \
        implementation = spread; \
        size = 512; \
    }
#define BODY \
    flows.apply();
#include "../cases/frame.p4"
