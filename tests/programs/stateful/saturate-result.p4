// Part of a register's output is an operand of saturating arithmetic, in a container that is wider than it.
#define LOCALS \
    Register<bit<32>, bit<2>>(4) sums; \
    RegisterAction<bit<32>, bit<2>, bit<32>>(sums) add = { \
        void apply(inout bit<32> value, out bit<32> result) { value = value + hdr.p.a; result = value; } \
    };
#define BODY \
    hdr.p.k = (bit<8>)add.execute(2); \
    hdr.p.x[12:5] = hdr.p.k |-| hdr.p.z[11:4];
#include "../cases/frame.p4"
