// Entries of two words, with slots of every size, and long constants.
#include "../tables.p4"

INGRESS {
    action all(bit<8> a, bit<8> b, bit<16> half, bit<32> d, bit<3> n, bit<13> m, bit<48> mac, bit<64> high,
               bit<64> low) {
        hdr.r.a = a; hdr.r.b = b; hdr.r.c = half; hdr.r.d = d; hdr.r.n = n; hdr.r.m = m; hdr.r.mac = mac;
        hdr.r.ip[127:64] = high; hdr.r.ip[63:0] = low; hdr.k.d = d + hdr.k.d;
    }
    action constants() { hdr.r.d = 0xDEADBEEF; hdr.r.mac = 0x0123456789AB; hdr.r.m = 0x1234; hdr.r.c = hdr.r.c ^ 0x5A5A; }
    action some(bit<3> n, bit<48> mac) { hdr.r.n = n; hdr.r.mac = mac; hdr.r.ip = 0xFEDCBA98765432100123456789ABCDEF; }
    table t {
        key = { hdr.k.c : ternary; }
        actions = { all; constants; some; }
        size = 2560;
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
