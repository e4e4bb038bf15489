// Entries that span words: a key of more than one crossbar group, and five entries in four words.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_b(bit<8> v) { hdr.r.b = v; }
    table wide { key = { hdr.k.ip : exact; hdr.k.d : exact; } actions = { set_a; } size = 8192; }
    @pack(5) table spilling { key = { hdr.k.mac : exact; hdr.k.d : exact; hdr.k.c : exact; } actions = { set_b; } size = 16384; }
    apply { FORWARD; wide.apply(); spilling.apply(); }
}

TABLES_MAIN
