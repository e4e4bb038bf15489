#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t {
        key = { hdr.k.d : lpm; hdr.k.c : lpm; } // error: only one lpm key
        actions = { set_a; }
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
