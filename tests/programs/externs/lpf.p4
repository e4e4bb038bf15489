// A filter sums what it is given, and forgets it with time.
// model: no, its harness cannot set a filter
#define LOCALS \
    Lpf<bit<32>, bit<8>>(256) rate;
#define BODY \
    hdr.p.b = rate.execute(hdr.p.a, hdr.p.e);
#include "frame.p4"
