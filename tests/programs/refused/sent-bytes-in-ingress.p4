// flags: --target tofino2
#include "../tables.p4"

INGRESS {
    Counter<bit<32>, bit<8>>(4, CounterType_t.BYTES, true) sent; // error: works only in the egress of Tofino 2
    apply { FORWARD; sent.count(1); }
}

TABLES_MAIN
