// Match entries of 150 bits, each of which runs on from its word into the next.
#include "../tables.p4"

INGRESS {
    action rewrite(bit<32> new_d, bit<16> new_c, bit<48> new_mac) {
        hdr.k.d = new_d; hdr.k.c = new_c; hdr.k.mac = new_mac;
    }
    table chained {
        key = { hdr.k.mac : exact; hdr.k.d : exact; hdr.k.c : exact; hdr.k.a : exact; hdr.k.n : exact; hdr.k.m : exact; }
        actions = { rewrite; }
        size = 16384;
    }
    apply { FORWARD; chained.apply(); }
}

TABLES_MAIN
