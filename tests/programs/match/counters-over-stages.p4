// Each part of a split table has a direct counter of its own.
// model: no, its harness reads a counter in its first stage only
#include "../tables.p4"

INGRESS {
    DirectCounter<bit<32>>(CounterType_t.PACKETS) seen;
    action set_b(bit<8> v) { hdr.r.b = v; seen.count(); }
    table routes { key = { hdr.k.d : ternary; } actions = { set_b; } counters = seen; size = 20000; }
    apply { FORWARD; routes.apply(); }
}

TABLES_MAIN
