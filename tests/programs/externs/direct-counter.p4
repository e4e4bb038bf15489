// Each entry has a counter of its own.
#define LOCALS \
    DirectCounter<bit<32>>(CounterType_t.PACKETS) seen; \
    action tally() { seen.count(); } \
    table flows { \
        key = { hdr.p.c : exact; } \
        actions = { tally; } \
        counters = seen; \
    }
#define BODY \
    flows.apply();
#include "frame.p4"
