// The control plane may change these default actions and their arguments, though a miss brings no hash.
// model: no, its harness sets no default that lies in action RAM
// driver: yes
#define LOCALS \
    Hash<bit<16>>(HashAlgorithm_t.IDENTITY) first; \
    Hash<bit<8>>(HashAlgorithm_t.IDENTITY) second; \
    action mix(bit<32> value) { hdr.p.e = first.get({ hdr.p.a[15:0] }); hdr.p.b = value; } \
    action pick() { hdr.p.g = second.get({ hdr.p.a[23:16] }); } \
    table only { actions = { mix; } default_action = mix(7); } \
    table either { actions = { pick; NoAction; } default_action = NoAction; }
#define BODY only.apply(); either.apply();
#include "../cases/frame.p4"
