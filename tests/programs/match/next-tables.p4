// The next table is picked by the action's code, by a field that numbers it, or by one that holds its ID.
#include "../tables.p4"

INGRESS {
    action a0() { hdr.r.a = 1; }
    action a1() { hdr.r.a = 2; }
    action a2() { hdr.r.a = 3; }
    action a3() { hdr.r.a = 4; }
    action a4() { hdr.r.a = 5; }
    action a5() { hdr.r.a = 6; }
    action a6() { hdr.r.a = 7; }
    action a7() { hdr.r.a = 8; }
    action a8() { hdr.r.a = 9; }
    action a9() { hdr.r.a = 10; }
    action set_b(bit<8> v) { hdr.r.b = v; }
    action x0() {}
    action x1() { hdr.r.n = 1; }
    action x2() { hdr.r.n = 2; }
    table by_code { key = { hdr.k.mac : exact; } actions = { x0; x1; x2; } default_action = x2; size = 8192; }
    table by_id { key = { hdr.k.a : ternary; } actions = { a0; a1; a2; a3; a4; a5; a6; a7; a8; a9; } }
    table mapped { key = { hdr.k.d : exact; } actions = { a0; a1; a2; a3; a4; a5; a6; a7; a8; a9; } size = 16384; }
    apply {
        FORWARD;
        switch (by_code.apply().action_run) {
            x0: { hdr.r.c = 0x100; }
            x1: { hdr.r.c = 0x101; }
        }
        if (hdr.k.b == 0) {
            switch (by_id.apply().action_run) {
                a0: { hdr.r.d = hdr.k.d + 1; }
                a1: { hdr.r.d = hdr.k.d + 2; }
                a2: { hdr.r.d = hdr.k.d + 3; }
                a3: { hdr.r.d = hdr.k.d + 4; }
                a4: { hdr.r.d = hdr.k.d + 5; }
                a5: { hdr.r.d = hdr.k.d + 6; }
                a6: { hdr.r.d = hdr.k.d + 7; }
                a7: { hdr.r.d = hdr.k.d + 8; }
                a8: { hdr.r.d = hdr.k.d + 9; }
            }
        } else {
            switch (mapped.apply().action_run) {
                a3: { hdr.r.b = 3; }
                a9: { hdr.r.m = 9; }
            }
        }
    }
}

TABLES_MAIN
