// Two tables share an action profile, and one has a selector.
// model: no, its harness cannot fill a selector
#include "../tables.p4"

INGRESS {
    ActionProfile(2048) shared;
    ActionProfile(1024) members;
    Hash<bit<14>>(HashAlgorithm_t.CRC16) hash;
    ActionSelector(members, hash, SelectorMode_t.FAIR, 200, 16) picker;
    action set_mac(bit<48> v) { hdr.r.mac = v; }
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_c(bit<16> v) { hdr.r.c = v; }
    table first { key = { hdr.k.a : exact; } actions = { set_mac; set_a; } implementation = shared; }
    table second { key = { hdr.k.d : ternary; } actions = { set_mac; set_a; } implementation = shared; }
    table spread { key = { hdr.k.a : exact; hdr.k.mac : selector; } actions = { set_c; } implementation = picker; }
    apply { FORWARD; if (hdr.k.b == 0) { first.apply(); } else { second.apply(); } spread.apply(); }
}

TABLES_MAIN
