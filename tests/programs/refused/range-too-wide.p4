// A TCAM has five bytes, and a range takes one for each nibble.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t { key = { hdr.k.d : range; } actions = { set_a; } } // error: match a slice of it
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
