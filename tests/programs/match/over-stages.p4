// Tables that are too large for one stage. The default action runs once, after the last part.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    action bump() { hdr.r.c = hdr.r.c + 1; }
    action set_b(bit<8> v) { hdr.r.b = v; }
    action bump_d() { hdr.r.d = hdr.r.d + 1; }
    table hosts { key = { hdr.k.mac : exact; } actions = { set_a; bump; } default_action = bump; size = 200000; }
    table routes { key = { hdr.k.d : lpm; } actions = { set_b; bump_d; } default_action = bump_d; size = 20000; }
    apply { FORWARD; hosts.apply(); routes.apply(); }
}

TABLES_MAIN
