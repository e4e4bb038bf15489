// Registers and hashes that share a stage. tests/check.bats breaks their rules.
#define LOCALS \
    Register<bit<8>, bit<8>>(256) small; \
    RegisterAction<bit<8>, bit<8>, bit<8>>(small) limit = { \
        void apply(inout bit<8> value, out bit<8> rv) { rv = value; if (value < 100) { value = value + hdr.p.g; } } \
    }; \
    Register<bit<32>, bit<8>>(256) large; \
    RegisterAction<bit<32>, bit<8>, bit<32>>(large) choose = { \
        void apply(inout bit<32> value, out bit<32> rv) { if (value > hdr.p.a) { value = hdr.p.b; } rv = value; } \
    };
#define BODY \
    hdr.p.h = limit.execute(hdr.p.k); \
    hdr.p.c = choose.execute(hdr.p.e[7:0]);
#include "../cases/frame.p4"
