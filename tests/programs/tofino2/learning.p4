// A LearnAction keeps the digests of two flows in each entry, and gives the address of the one that matches.
// flags: --target tofino2
#define TYPES struct pair_t { bit<64> first; bit<64> second; }
#define LOCALS \
    Register<pair_t, bit<16>>(1024) flows; \
    LearnAction2<pair_t, bit<16>, bit<64>, bit<32>, bit<8>>(flows) find = { \
        void apply(inout pair_t value, in bit<64> digest, in bool learn, out bit<32> place, out bit<8> is_known) { \
            place = 0; \
            is_known = 0; \
            if (value.first & -31 == digest & -31) { \
                place = this.address<bit<32>>(0); \
                is_known = 1; \
            } else if (value.second & -31 == digest & -31) { \
                place = this.address<bit<32>>(1); \
                is_known = 1; \
            } else if (learn && value.first & 1 == 0) { \
                value.first = digest; \
                place = this.address<bit<32>>(0); \
            } else if (learn && value.second & 1 == 0) { \
                value.second = digest; \
                place = this.address<bit<32>>(1); \
            } \
        } \
    }; \
    action look() { hdr.p.b = find.execute(hdr.p.e, hdr.p.h); } \
    table cache { \
        key = { hdr.p.a : dleft_hash; hdr.p.c : dleft_hash; } \
        actions = { look; } \
        default_action = look(); \
    }
#define BODY \
    cache.apply();
#include "../cases/frame.p4"
