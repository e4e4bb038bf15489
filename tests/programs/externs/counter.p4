// Counts packets and bytes by a field, less a fixed number of bytes. The four bytes of the FCS count.
#define LOCALS \
    Counter<bit<64>, bit<8>>(256, CounterType_t.PACKETS_AND_BYTES) seen;
#define BODY \
    seen.count(hdr.p.e, 10);
#include "frame.p4"
