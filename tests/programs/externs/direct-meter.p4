// A meter of bytes for each entry, which heeds the colour that a packet comes with, and has its own codes.
// model: no, its harness cannot set a meter
#define LOCALS \
    DirectMeter(MeterType_t.BYTES, 0x33, 0x22, 0x11) limit; \
    action police() { hdr.p.f = limit.execute((MeterColor_t)hdr.p.e); } \
    table flows { \
        key = { hdr.p.c : exact; } \
        actions = { police; } \
        meters = limit; \
    }
#define BODY \
    flows.apply();
#include "frame.p4"
