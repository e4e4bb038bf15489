// Short keys need one way and no stored key; with one action, no match memory at all.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_c(bit<16> v) { hdr.r.c = v; }
    action set_d(bit<32> v) { hdr.r.d = v; }
    table tiny { key = { hdr.k.n : exact; } actions = { set_a; } size = 16; }
    table four_to_a_word { key = { hdr.k.m : exact; } actions = { set_c; } size = 4096; }
    table indexed { key = { hdr.k.a : exact; } actions = { set_d; } default_action = set_d(7); size = 256; }
    apply { FORWARD; tiny.apply(); four_to_a_word.apply(); if (hdr.k.b == 0) { indexed.apply(); } }
}

TABLES_MAIN
