// A map RAM packs timers of only four sizes.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    @idletime_precision(4) // error: 1, 2, 3 or 6
    table t { key = { hdr.k.mac : exact; } actions = { set_a; } idle_timeout = true; }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
