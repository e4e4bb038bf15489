// Keys of one to five TCAMs, with middle bytes, and with no indirection.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_d(bit<32> v) { hdr.r.d = v; }
    action mark() { hdr.r.b = 1; }
    action set_mac(bit<48> v) { hdr.r.mac = v; }
    table one { key = { hdr.k.d : lpm; } actions = { set_a; } size = 1024; }
    table two { key = { hdr.k.mac : ternary; hdr.k.d : ternary; hdr.k.n : ternary; } actions = { mark; } size = 512; }
    table three { key = { hdr.k.ip : ternary; } actions = { set_d; } size = 1024; }
    table five { key = { hdr.k.ip : ternary; hdr.k.mac : exact; hdr.k.d : ternary; } actions = { set_mac; } size = 512; }
    apply { FORWARD; one.apply(); two.apply(); three.apply(); five.apply(); }
}

TABLES_MAIN
