#include "../tables.p4"

INGRESS {
    DirectRegister<bit<8>>() seen;
    DirectRegisterAction<bit<8>, bit<8>>(seen) up = { void apply(inout bit<8> v) { v = v + 1; } };
    DirectRegisterAction<bit<8>, bit<8>>(seen) down = { void apply(inout bit<8> v) { v = v - 1; } };
    action raise() { up.execute(); }
    action lower() { down.execute(); } // error: call it in different ways
    table t {
        key = { hdr.k.d : exact; }
        actions = { raise; lower; }
        registers = seen;
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
