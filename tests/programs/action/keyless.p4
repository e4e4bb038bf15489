// Tables with no key: constants in a gateway's payload, and data on the miss path.
#include "../tables.p4"

INGRESS {
    action constant() { hdr.r.d = 0x89ABCDEF; }
    action long_constant() { hdr.r.mac = 0xF123456789AB; hdr.r.m = 0x155; }
    action set_c(bit<16> v) { hdr.r.c = v; }
    action set_a(bit<8> v) { hdr.r.a = v; }
    table fixed { actions = { constant; } const default_action = constant; }
    table long { actions = { long_constant; } const default_action = long_constant; }
    table settable { actions = { set_c; set_a; } default_action = set_c(0x1234); }
    apply {
        FORWARD;
        if (hdr.k.a == 1) { fixed.apply(); }
        if (hdr.k.b == 1) { long.apply(); }
        if (hdr.k.c == 1) { settable.apply(); }
    }
}

TABLES_MAIN
