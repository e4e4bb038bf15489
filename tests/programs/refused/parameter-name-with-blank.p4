// The driver would write zero for a parameter that it does not find.
#include "../tables.p4"

INGRESS {
    action set_a(@name("the value") bit<8> v) { hdr.r.a = v; } // error: cannot pass the name 'the value'
    table t { key = { hdr.k.d : exact; } actions = { set_a; } }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
