// The driver builds a trie of prefixes.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    @alpm(1) table t {
        key = { hdr.k.d : lpm; hdr.k.a : ternary; } // error: cannot have a key of kind ternary
        actions = { set_a; }
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
