// Keys that the driver must be able to hash and place: short, sliced and computed ones, and hash actions that
// compete for one stage's units.
#include "../tables.p4"

INGRESS {
    DirectCounter<bit<32>>(CounterType_t.PACKETS) hits;
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_b(bit<8> v) { hdr.r.b = v; }
    action set_c(bit<16> v) { hdr.r.c = v; }
    action set_d(bit<32> v) { hdr.r.d = v; }
    action set_m(bit<13> v) { hdr.r.m = v; }
    action set_mac(bit<48> v) { hdr.r.mac = v; hits.count(); }
    action set_ip(bit<128> v) { hdr.r.ip = v; }
    table narrow { key = { hdr.k.n : exact; } actions = { set_a; } }
    table sliced { key = { hdr.k.a : exact; hdr.k.d[23:8] : exact; } actions = { set_b; } }
    table computed { key = { hdr.k.a : ternary; hdr.k.c + 1 : ternary @name("sum"); } actions = { set_m; } }
    @use_hash_action(1) table by_two { key = { hdr.k.b : exact; hdr.k.n : exact; } actions = { set_c; } default_action = set_c(1); }
    @use_hash_action(1) table by_a { key = { hdr.k.a : exact; } actions = { set_d; } default_action = set_d(2); }
    @use_hash_action(1) table by_b { key = { hdr.k.b : exact; } actions = { set_ip; } default_action = set_ip(3); }
    table counted { key = { hdr.k.a : exact; } actions = { set_mac; } default_action = set_mac(4); counters = hits; size = 256; }
    apply { FORWARD; narrow.apply(); sliced.apply(); computed.apply(); by_two.apply(); by_a.apply(); by_b.apply(); counted.apply(); }
}

TABLES_MAIN
