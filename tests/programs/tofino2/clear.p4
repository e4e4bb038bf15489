// One packet sets every entry of a register, and runs an action on every entry of another.
// flags: --target tofino2
// The model also runs a sweep on entry 0 for the packet that starts it, so no packet reads that one.
#define TYPES struct pair_t { bit<64> age; bit<64> owner; }
#define LOCALS \
    Register<bit<16>, bit<8>>(256) counts; \
    RegisterAction<bit<16>, bit<8>, bit<16>>(counts) bump = { \
        void apply(inout bit<16> value, out bit<16> rv) { value = value + 1; rv = value; } \
    }; \
    Register<pair_t, bit<3>>(8) leases; \
    RegisterAction<pair_t, bit<3>, bit<32>>(leases) older = { \
        void apply(inout pair_t value) { value.age[31:0] = value.age[31:0] + 1; } \
    }; \
    RegisterAction<pair_t, bit<3>, bit<32>>(leases) age = { \
        void apply(inout pair_t value, out bit<32> rv) { rv = value.age[31:0]; } \
    };
#define BODY \
    if (hdr.p.g == 0) { \
        counts.clear(500, 0xffff); \
        older.sweep(); \
    } else { \
        hdr.p.f = bump.execute(hdr.p.k); \
        hdr.p.a = age.execute(hdr.p.k[2:0]); \
    }
#include "../cases/frame.p4"
