// Searches that change the lane they find, by a field or a constant, and a mask from a field. Of equal lanes, the last wins.
// flags: --target tofino2
#define LOCALS \
    Register<bit<16>, bit<8>>(64) loads; \
    MinMaxAction2<bit<16>, bit<8>, bit<16>, bit<4>>(loads) assign = { \
        void apply(inout bit<128> word, out bit<16> load, out bit<4> lane) { \
            lane = 0; \
            load = this.min16(word, hdr.p.h, lane[2:0], (int<9>)(bit<9>)hdr.p.k); \
        } \
    }; \
    Register<bit<8>, bit<8>>(64) credits; \
    MinMaxAction<bit<8>, bit<8>, bit<8>>(credits) spend = { \
        void apply(inout bit<128> word, out bit<8> credit) { credit = this.max8(word, 0x00ff, _, -100); } \
    };
#define BODY \
    if (hdr.p.g == 0) { \
        loads.write(hdr.p.k, hdr.p.e); \
        credits.write(hdr.p.k, hdr.p.h); \
    } else { \
        hdr.p.f = assign.execute(0, hdr.p.n); \
        hdr.p.h = spend.execute(0); \
    }
#include "../cases/frame.p4"
