// Constants and data are deposited at any bit, and several narrow values share a byte of immediates.
#include "../tables.p4"

INGRESS {
    action data(bit<3> n, bit<2> p, bit<3> q) { hdr.r.n = n; hdr.r.d[18:17] = p; hdr.r.a[6:4] = q; }
    action constants() { hdr.r.n = 5; hdr.r.d[27:8] = 0xFFF9F; hdr.r.a[6:1] = 0x18; hdr.r.c[11:4] = 0xA5; }
    action apart(bit<4> p, bit<4> q) { hdr.r.d[3:0] = p; hdr.r.d[23:20] = q; hdr.r.mac[7:0] = 0x81; hdr.r.mac[23:16] = 0x42; }
    table t { key = { hdr.k.a : exact; } actions = { data; constants; apart; } default_action = data(1, 3, 2); }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
