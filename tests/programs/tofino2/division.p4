// A quotient and a remainder: of the entry, of a field, and with a step after the call.
// flags: --target tofino2 --assume=register-divide
#define TYPES struct pair_t { bit<32> total; bit<32> count; }
#define LOCALS \
    Register<pair_t, bit<8>>(4) sums; \
    RegisterAction2<pair_t, bit<8>, bit<32>, bit<32>>(sums) share = { \
        void apply(inout pair_t value, out bit<32> each, out bit<32> left) { \
            each = value.total / hdr.p.a; \
            left = value.total % hdr.p.a; \
            value.total = value.total + hdr.p.d; \
            value.count = value.count + 1; \
        } \
    }; \
    Register<bit<16>, bit<8>>(4) unused; \
    RegisterAction<bit<16>, bit<8>, bit<16>>(unused) weeks = { \
        void apply(inout bit<16> value, out bit<16> rv) { rv = hdr.p.e / 7 + 1; } \
    }; \
    Register<bit<16>, bit<8>>(4) turns; \
    RegisterAction<bit<16>, bit<8>, bit<12>>(turns) next = { \
        void apply(inout bit<16> value, out bit<12> rv) { \
            rv = (bit<12>)(value % (bit<16>)hdr.p.k); \
            value = value + 1; \
        } \
    };
#define BODY \
    hdr.p.b = share.execute(1, hdr.p.c); \
    hdr.p.f = weeks.execute(0); \
    hdr.p.m = next.execute(2);
#include "../cases/frame.p4"
