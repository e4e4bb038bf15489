// Each range key has a TCAM of its own, with a byte for each nibble.
// model: no, its harness cannot write a range
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t {
        key = { hdr.k.c : range; hdr.k.d[31:16] : range; hdr.k.m : range; hdr.k.a : ternary; }
        actions = { set_a; }
        const entries = { (100..2000, 5..6, _, _) : set_a(1); (_, _, 0x7FF..0x801, 1) : set_a(2); }
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
