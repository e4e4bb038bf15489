// The driver pairs the actions of its two files by name.
#include "../tables.p4"

INGRESS {
    @name("set it") action set_a(bit<8> v) { hdr.r.a = v; } // error: cannot pass the name 'In.set it'
    table t { key = { hdr.k.d : exact; } actions = { set_a; } }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
