#include "../tables.p4"

INGRESS {
    DirectCounter<bit<32>>(CounterType_t.PACKETS) seen;
    action count() { seen.count(); }
    table t { key = { hdr.k.a : exact; } actions = { count; } counters = seen; }
    table u { key = { hdr.k.b : exact; } actions = { count; } counters = seen; } // error: belongs to the table 't'
    apply { FORWARD; t.apply(); u.apply(); }
}

TABLES_MAIN
