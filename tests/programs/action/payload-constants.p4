// A table with no key that hashes takes its constants from a gateway's payload, which holds only 32 bits.
#define LOCALS \
    Hash<bit<32>>(HashAlgorithm_t.CRC32) wide; \
    Hash<bit<8>>(HashAlgorithm_t.CRC8) narrow; \
    action fill() { hdr.p.a = wide.get({ hdr.p.b }); hdr.p.c = hdr.p.c + 0x12345678; hdr.p.m = ~hdr.p.m; } \
    action share() { hdr.p.g = narrow.get({ hdr.p.a }); hdr.p.e = hdr.p.e ^ 0x5aa5; } \
    action saturate() { hdr.p.v[15:0] = hdr.p.e |+| 0x100; }
#define BODY \
    fill(); share(); saturate();
#include "../cases/frame.p4"
