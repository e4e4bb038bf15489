// The annotations that choose a layout, and keys that the control plane can mask.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_b(bit<8> v) { hdr.r.b = v; }
    action set_c(bit<16> v) { hdr.r.c = v; }
    action set_d(bit<32> v) { hdr.r.d = v; }
    action set_m(bit<13> v) { hdr.r.m = v; }
    @ways(6) @pack(1) table six_ways { key = { hdr.k.d : exact; } actions = { set_a; } size = 8192; }
    @ternary(1) table in_tcam { key = { hdr.k.d : exact; } actions = { set_b; } }
    @immediate(0) table no_immediates { key = { hdr.k.c : exact; } actions = { set_c; } }
    @use_hash_action(1) table indexed { key = { hdr.k.n : exact; } actions = { set_d; } default_action = set_d(1); size = 4; }
    @dynamic_table_key_masks(1) table maskable { key = { hdr.k.mac : exact; } actions = { set_m; } idle_timeout = true; }
    apply { FORWARD; six_ways.apply(); in_tcam.apply(); no_immediates.apply(); indexed.apply(); maskable.apply(); }
}

TABLES_MAIN
