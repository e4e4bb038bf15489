// An exact table that its gateway stops counts nothing, however wide its entries are.
#include "../tables.p4"

INGRESS {
    DirectRegister<bit<8>>() seen;
    DirectRegisterAction<bit<8>, bit<8>>(seen) next = { void apply(inout bit<8> v, out bit<8> r) { v = v + 1; r = v; } };
    DirectRegister<bit<8>>() seen_again;
    DirectRegisterAction<bit<8>, bit<8>>(seen_again) next_wide = { void apply(inout bit<8> v, out bit<8> r) { v = v + 1; r = v; } };
    action number() { hdr.r.a = next.execute(); }
    action number_wide() { hdr.r.b = next_wide.execute(); }
    @ways(1) @pack(1) table narrow { key = { hdr.k.a : exact; } actions = { number; } registers = seen; }
    @ways(1) @pack(1) table wide { key = { hdr.k.ip : exact; hdr.k.d : exact; } actions = { number_wide; } registers = seen_again; }
    apply {
        FORWARD;
        if (hdr.k.b == 1) { narrow.apply(); }
        if (hdr.k.c == 1) { wide.apply(); }
    }
}

TABLES_MAIN
