// Zeros that stand beside a register's output must not come from the bytes of it that something else reads.
#define LOCALS \
    Register<bit<32>, bit<2>>(4) sums; \
    RegisterAction<bit<32>, bit<2>, bit<32>>(sums) add = { \
        void apply(inout bit<32> value, out bit<32> result) { value = value + hdr.p.a; result = value; } \
    }; \
    Register<bit<16>, bit<2>>(4) counts; \
    RegisterAction<bit<16>, bit<2>, bit<16>>(counts) count = { \
        void apply(inout bit<16> value, out bit<16> result) { value = value + 3; result = value; } \
    };
#define BODY \
    hdr.p.x[52:5] = (bit<48>)add.execute(2); \
    hdr.p.v = (bit<24>)hdr.p.g + (bit<24>)(bit<1>)count.execute(1);
#include "../cases/frame.p4"
