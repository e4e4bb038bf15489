// A comparator tests the saturated sums exactly, so no later stage has to.
// stages: 1
#define LOCALS \
    Register<int<8>, bit<1>>(2) ups; \
    RegisterAction<int<8>, bit<1>, bit<8>>(ups) up = { \
        void apply(inout int<8> c, out bit<8> o) { c = c |+| 50; o = 0; if (c >= (int<8>)hdr.p.g) { o = 1; } } }; \
    Register<bit<8>, bit<1>>(2, 200) downs; \
    RegisterAction<bit<8>, bit<1>, bit<8>>(downs) down = { \
        void apply(inout bit<8> c, out bit<8> o) { c = c |-| 3; o = 0; if (c > hdr.p.h) { o = 1; } } };
#define BODY hdr.p.k = up.execute(0); hdr.p.e[7:0] = down.execute(1);
#include "../cases/frame.p4"
