// Each entry has a register of its own.
#define LOCALS \
    DirectRegister<bit<32>>() totals; \
    DirectRegisterAction<bit<32>, bit<32>>(totals) add = { \
        void apply(inout bit<32> value, out bit<32> sum) { value = value + hdr.p.a; sum = value; } \
    }; \
    action tally() { hdr.p.b = add.execute(); } \
    table flows { \
        key = { hdr.p.c : exact; } \
        actions = { tally; } \
        registers = totals; \
    }
#define BODY \
    flows.apply();
#include "frame.p4"
