#include "../tables.p4"

INGRESS {
    DirectCounter<bit<32>>(CounterType_t.PACKETS) hits;
    action counted() { hits.count(); }
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t { // error: the action 'In.set_a' does not call it
        key = { hdr.k.d : exact; }
        actions = { counted; set_a; }
        counters = hits;
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
