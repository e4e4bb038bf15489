// A stage holds one part of `wide`, with room beside it for some of `narrow`, which starts a stage sooner.
#include "../tables.p4"

INGRESS {
    action send(bit<16> c) { hdr.r.c = c; }
    action classify(bit<16> c) { hdr.k.c = c; }
    Alpm(4096, 2) narrow_shape;
    Alpm(4096, 2) wide_shape;
    table narrow { key = { hdr.k.c : exact; hdr.k.d : lpm; } actions = { send; } size = 212992; alpm = narrow_shape; }
    table wide { key = { hdr.k.c : exact; hdr.k.ip : lpm; } actions = { send; } size = 53248; alpm = wide_shape; }
    apply {
        FORWARD;
        if (hdr.k.b == 0) { narrow.apply(); } else { wide.apply(); }
    }
}

TABLES_MAIN
