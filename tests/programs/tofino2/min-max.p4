// A search of the eight entries that share a word, and a register action with three outputs.
// flags: --target tofino2
#define LOCALS \
    Register<bit<16>, bit<8>>(64) loads; \
    RegisterAction<bit<16>, bit<8>, bit<16>>(loads) store = { \
        void apply(inout bit<16> value) { value = hdr.p.e; } \
    }; \
    MinMaxAction2<bit<16>, bit<8>, bit<16>, bit<8>>(loads) lightest = { \
        void apply(inout bit<128> word, out bit<16> load, out bit<8> lane) { \
            lane = 0; \
            load = this.min16(word, 0x0e, lane[2:0]); \
        } \
    }; \
    MinMaxAction<bit<16>, bit<8>, bit<8>>(loads) heaviest = { \
        void apply(inout bit<128> word, out bit<8> lane) { \
            lane = 0; \
            this.max16(word, 0xff, lane[2:0]); \
        } \
    }; \
    Register<pair_t, bit<8>>(4) pairs; \
    RegisterAction3<pair_t, bit<8>, bit<32>, bit<32>, bit<32>>(pairs) trade = { \
        void apply(inout pair_t value, out bit<32> first, out bit<32> second, out bit<32> is_large) { \
            first = value.first; \
            second = value.second; \
            value.first = value.first + hdr.p.a; \
            value.second = hdr.p.a; \
            is_large = second > 3 ? 32w1 : 0; \
        } \
    };
#define TYPES struct pair_t { bit<32> first; bit<32> second; }
#define BODY \
    if (hdr.p.g == 0) { \
        store.execute(hdr.p.k); \
    } else if (hdr.p.g == 1) { \
        hdr.p.f = lightest.execute(hdr.p.k, hdr.p.h); \
    } else { \
        hdr.p.h = heaviest.execute(hdr.p.k); \
    } \
    hdr.p.b = trade.execute(1, hdr.p.c, hdr.p.d);
#include "../cases/frame.p4"
