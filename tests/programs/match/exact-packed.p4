// Several entries to a word, in every place of every way, with codes and immediates.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_c(bit<16> v) { hdr.r.c = v; }
    action missed() { hdr.r.b = 0xEE; }
    table t {
        key = { hdr.k.c : exact; hdr.k.n : exact; }
        actions = { set_a; set_c; @defaultonly missed; }
        default_action = missed;
        size = 12000;
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
