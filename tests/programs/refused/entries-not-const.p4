#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t { // error: --assume=constant-entries
        key = { hdr.k.a : exact; }
        actions = { set_a; }
        entries = { 1 : set_a(2); }
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
