#include "../tables.p4"

INGRESS {
    DirectRegister<bit<8>>() seen;
    DirectRegisterAction<bit<8>, bit<8>>(seen) up = { void apply(inout bit<8> v) { v = v + 1; } };
    action raise() { up.execute(); }
    @hidden table t { // error: cannot be @hidden
        key = { hdr.k.d : exact; }
        actions = { raise; }
        registers = seen;
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
