// Tests of some bits of an entry, against a constant and against a field.
// flags: --target tofino2
#define LOCALS \
    Register<bit<32>, bit<8>>(4) words; \
    RegisterAction<bit<32>, bit<8>, bit<32>>(words) step = { \
        void apply(inout bit<32> value, out bit<32> rv) { \
            rv = value; \
            if (value & 3 == 2) { value = value + 0x100; } else if (value[15:8] == hdr.p.k) { value = hdr.p.a; } \
        } \
    };
#define BODY \
    hdr.p.b = step.execute(0);
#include "../cases/frame.p4"
