// Entries of 128 bits, both words of a 64-bit count, and halves of 64 bits that are compared whole.
// flags: --target tofino2
#define TYPES struct pair_t { bit<64> owner; bit<64> visits; }
#define LOCALS \
    Register<bit<128>, bit<8>>(256) addresses; \
    Register<bit<64>, bit<8>>(4) totals; \
    RegisterAction<bit<64>, bit<8>, bit<64>>(totals) add = { \
        void apply(inout bit<64> value, out bit<64> rv) { value = value + (bit<64>)hdr.p.a; rv = value; } \
    }; \
    Register<pair_t, bit<8>>(4) seats; \
    RegisterAction2<pair_t, bit<8>, bit<32>, bit<32>>(seats) visit = { \
        void apply(inout pair_t value, out bit<32> is_same, out bit<32> visits) { \
            is_same = 0; \
            if (value.owner == hdr.p.x) { \
                is_same = 1; \
                value.visits[31:0] = value.visits[31:0] + 1; \
            } else { \
                value = { hdr.p.x, 1 }; \
            } \
            visits = value.visits[31:0]; \
        } \
    };
#define BODY \
    if (hdr.p.g == 0) { addresses.write(hdr.p.k, hdr.p.y); } else { hdr.p.y = addresses.read(hdr.p.k); } \
    hdr.p.z = add.execute(1); \
    hdr.p.b = visit.execute(3, hdr.p.c);
#include "../cases/frame.p4"
