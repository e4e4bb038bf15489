#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t {
        key = { hdr.k.d : exact; }
        actions = { set_a; }
        sise = 100000;          // error: no property 'sise'
        support_timeout = true; // error: no property 'support_timeout'
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
