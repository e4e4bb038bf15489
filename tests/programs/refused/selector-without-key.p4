#include "../tables.p4"

INGRESS {
    ActionProfile(2048) marks;
    Hash<bit<32>>(HashAlgorithm_t.CRC32) pick;
    ActionSelector(marks, pick, SelectorMode_t.FAIR, 100, 16) spread;
    action set_a(bit<8> v) { hdr.r.a = v; }
    table first { key = { hdr.k.d : exact; hdr.k.c : selector; } actions = { set_a; } implementation = spread; }
    table second { key = { hdr.k.d : exact;  } actions = { set_a; } implementation = spread; } // error: needs a key of kind selector
    apply { FORWARD; if (hdr.k.a == 0) first.apply(); else second.apply(); }
}

TABLES_MAIN
