// The control plane sets a pair of values and a parameter, and reads them back.
// model: no, its harness cannot set a register
#define TYPES \
    struct pair_t { bit<32> sum; bit<32> steps; }
#define LOCALS \
    Register<pair_t, bit<8>>(256, { 7, 1 }) totals; \
    RegisterParam<bit<32>>(10) step; \
    RegisterAction<pair_t, bit<8>, bit<32>>(totals) add = { \
        void apply(inout pair_t value, out bit<32> old) { \
            old = value.sum; \
            value.sum = value.sum + hdr.p.a; \
            value.steps = value.steps + step.read(); \
        } \
    };
#define BODY \
    hdr.p.b = add.execute(hdr.p.e);
#include "frame.p4"
