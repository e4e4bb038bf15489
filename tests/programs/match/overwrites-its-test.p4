// A branch of `choose` overwrites the field of the test around it. The rest of that test's work waits for a
// table outside, which must not find the thread locked.
#include "../tables.p4"

INGRESS {
    action set_d(bit<32> d) { hdr.r.d = d; }
    action set_c(bit<16> c) { hdr.r.c = c; }
    action set_b(bit<8> b) { hdr.r.b = b; }
    action renumber(bit<8> a) { hdr.k.a = a; }
    action set_mac(bit<48> mac) { hdr.r.mac = mac; }
    table first { key = { hdr.k.d : exact; } actions = { set_d; } }
    table second { key = { hdr.r.d : exact; } actions = { set_c; } }
    table choose { key = { hdr.k.b : exact; } actions = { set_b; } }
    table inner { key = { hdr.r.b : exact; } actions = { renumber; } }
    table last { key = { hdr.r.c : exact; } actions = { set_mac; } }
    apply {
        FORWARD;
        first.apply();
        second.apply();
        if (hdr.k.a == 1) {
            if (choose.apply().hit) { inner.apply(); }
            last.apply();
        }
    }
}

TABLES_MAIN
