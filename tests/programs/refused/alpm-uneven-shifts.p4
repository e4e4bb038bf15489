// Shifts of 6 bits never bring a subset of 18 down to the end of 32.
#include "../tables.p4"

INGRESS {
    Alpm(1024, 2, 18, 6) trie;
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t { // error: must divide
        key = { hdr.k.d : lpm; }
        actions = { set_a; }
        alpm = trie;
        size = 4096;
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
