// The driver puts no entries of the source into partitions.
#include "../tables.p4"

INGRESS {
    Alpm(1024, 2) trie;
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t { // error: cannot install the entries
        key = { hdr.k.d : lpm; }
        actions = { set_a; }
        alpm = trie;
        entries = { 1 : set_a(2); }
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
