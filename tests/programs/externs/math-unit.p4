// The math unit squares values of four significant bits or fewer exactly.
#define LOCALS \
    Register<bit<32>, bit<1>>(1) last; \
    MathUnit<bit<32>>(MathOp_t.SQR, 1) square; \
    RegisterAction<bit<32>, bit<1>, bit<32>>(last) raise = { \
        void apply(inout bit<32> value, out bit<32> result) { value = square.execute(hdr.p.a); result = value; } \
    };
#define BODY \
    hdr.p.b = raise.execute(0);
#include "frame.p4"
