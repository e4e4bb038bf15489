// A table has at most eight ways.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    @ways(9) // error: from 1 to 8
    table t { key = { hdr.k.mac : exact; } actions = { set_a; } }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
