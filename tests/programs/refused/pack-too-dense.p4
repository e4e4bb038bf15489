// An entry has at most eight words, and nine such keys need more.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    @pack(9) // error: lower or remove @pack
    table t { key = { hdr.k.mac : exact; hdr.k.ip : exact; } actions = { set_a; } }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
