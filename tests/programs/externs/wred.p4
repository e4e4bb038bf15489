// Below the least level nothing is marked, and above the greatest all is.
// model: no, its harness cannot set a filter
#define LOCALS \
    Wred<bit<32>, bit<8>>(256, 0xEE, 0x11) early;
#define BODY \
    hdr.p.f = early.execute(hdr.p.a, hdr.p.e);
#include "frame.p4"
