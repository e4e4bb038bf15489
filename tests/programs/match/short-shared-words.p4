// Short keys whose entries share words, by demand or for a direct counter. Each stores a bit of its key.
#include "../tables.p4"

INGRESS {
    DirectCounter<bit<32>>(CounterType_t.PACKETS) hits;
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_b(bit<8> v) { hdr.r.b = v; hits.count(); }
    action set_c(bit<16> v) { hdr.r.c = v; }
    @pack(2) table paired { key = { hdr.k.n : exact; } actions = { set_a; } size = 16; }
    table counted { key = { hdr.k.m[9:0] : exact @name("m"); } actions = { set_b; } counters = hits; size = 1024; }
    @ways(2) table two_ways { key = { hdr.k.a[0:0] : exact @name("a"); } actions = { set_c; } size = 2; }
    apply { FORWARD; paired.apply(); counted.apply(); two_ways.apply(); }
}

TABLES_MAIN
