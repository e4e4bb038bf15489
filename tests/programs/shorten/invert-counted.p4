// The first table counts its hits, so it must run even where the second overrides it.
// stages: 2
#define LOCALS \
    DirectCounter<bit<32>>(CounterType_t.PACKETS) hits; \
    action counted(bit<32> v) { hdr.p.a = v; hits.count(); } \
    action put(bit<32> v) { hdr.p.a = v; } \
    table t { key = { hdr.p.b : exact; } actions = { counted; @defaultonly NoAction; } counters = hits; } \
    table u { key = { hdr.p.c : exact; } actions = { put; } }
#define BODY t.apply(); u.apply();
#include "../cases/frame.p4"
