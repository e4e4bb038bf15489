// An action entry of 336 bits takes three words, not four.
// model: no, its harness cannot write an action entry of over two words
#include "../tables.p4"

INGRESS {
    action fill(bit<128> new_ip, bit<128> old, bit<48> new_mac, bit<32> new_d) {
        hdr.r.ip = new_ip; hdr.k.ip = old; hdr.r.mac = new_mac; hdr.r.d = new_d;
    }
    table wide { key = { hdr.k.c : exact; hdr.k.b : exact; } actions = { fill; } size = 16384; }
    apply { FORWARD; wide.apply(); }
}

TABLES_MAIN
