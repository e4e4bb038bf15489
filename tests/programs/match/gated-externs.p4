// A table that its gateway stops counts nothing and changes no register.
#include "../tables.p4"

INGRESS {
    DirectCounter<bit<32>>(CounterType_t.PACKETS) hits;
    Counter<bit<32>, bit<8>>(256, CounterType_t.PACKETS) indexed;
    DirectRegister<bit<8>>() seen;
    DirectRegisterAction<bit<8>, bit<8>>(seen) next = { void apply(inout bit<8> v, out bit<8> r) { v = v + 1; r = v; } };
    action count() { hits.count(); }
    action count_at(bit<8> i) { indexed.count(i); }
    action number() { hdr.r.a = next.execute(); }
    table counted { key = { hdr.k.a : ternary; } actions = { count; } counters = hits; }
    table pointing { key = { hdr.k.a : exact; } actions = { count_at; } }
    table numbering { key = { hdr.k.a : ternary; } actions = { number; } registers = seen; }
    apply {
        FORWARD;
        if (hdr.k.b == 1) { counted.apply(); }
        if (hdr.k.c == 1) { pointing.apply(); }
        if (hdr.k.d == 1) { numbering.apply(); }
    }
}

TABLES_MAIN
