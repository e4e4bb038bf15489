// Conditions that need more gateways than one stage can feed.
#define BODY \
    if (hdr.p.m > 0x722 || hdr.p.a > 0x4daed8f4 || hdr.p.b >= 0x1a0afe5) { hdr.p.g = 1; } \
    if (hdr.p.y < 0x9a3c5e7108f2b4d6c1e3a5970b2d4f68) { hdr.p.h = 2; } \
    if ((int<64>)hdr.p.x > 64s0x1b3d5f7092a4c6e5) { hdr.p.k = 3; } \
    if (hdr.p.y == 1 && hdr.p.x == hdr.p.z && hdr.p.c == hdr.p.d && hdr.p.e != hdr.p.f) { hdr.p.n = 4; }
#include "frame.p4"
