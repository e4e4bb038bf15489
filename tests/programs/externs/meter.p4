// Two packets fit the committed burst and a third the peak one. Time refills both.
// model: no, its harness cannot set a meter
#define LOCALS \
    Meter<bit<8>>(256, MeterType_t.PACKETS) limit;
#define BODY \
    hdr.p.f = limit.execute(hdr.p.e);
#include "frame.p4"
