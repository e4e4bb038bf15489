// Beyond eight actions, an entry holds the instruction's address, and twins still need one each.
#include "../tables.p4"

INGRESS {
    action a0(bit<8> v) { hdr.r.a = v; hdr.r.c = 0; }
    action a1(bit<8> v) { hdr.r.a = v; hdr.r.c = 1; }
    action a2(bit<8> v) { hdr.r.a = v; hdr.r.c = 2; }
    action a3(bit<8> v) { hdr.r.a = v; hdr.r.c = 3; }
    action a4(bit<8> v) { hdr.r.a = v; hdr.r.c = 4; }
    action a5(bit<8> v) { hdr.r.a = v; hdr.r.c = 5; }
    action a6(bit<8> v) { hdr.r.a = v; hdr.r.c = 6; }
    action a7(bit<8> v) { hdr.r.a = v; hdr.r.c = 7; }
    action a8(bit<8> v) { hdr.r.a = v; hdr.r.c = 8; }
    action a9(bit<8> v) { hdr.r.a = v; hdr.r.c = 9; }
    action a10(bit<8> v) { hdr.r.a = v; hdr.r.c = 9; }
    action nothing() {}
    action still_nothing() {}
    table t {
        key = { hdr.k.c : exact; }
        actions = { a0; a1; a2; a3; a4; a5; a6; a7; a8; a9; a10; nothing; still_nothing; }
    }
    apply { FORWARD; if (hdr.k.b == 0) { t.apply(); } }
}

TABLES_MAIN
