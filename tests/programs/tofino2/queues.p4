// A queue with an underflow method, a stack without one, and a log that gives its address and is read by index.
// flags: --target tofino2
#define LOCALS \
    Register<bit<32>, bit<16>>(4096) line; \
    RegisterAction<bit<32>, bit<16>, bit<32>>(line) join = { \
        void apply(inout bit<32> value) { value = hdr.p.a; } \
    }; \
    RegisterAction<bit<32>, bit<16>, bit<32>>(line) leave = { \
        void apply(inout bit<32> value, out bit<32> rv) { rv = value; } \
        void underflow(inout bit<32> value, out bit<32> rv) { rv = 77; } \
    }; \
    Register<bit<16>, bit<16>>(8192) pile; \
    RegisterAction<bit<16>, bit<16>, bit<16>>(pile) put = { \
        void apply(inout bit<16> value) { value = hdr.p.e; } \
    }; \
    RegisterAction<bit<16>, bit<16>, bit<16>>(pile) take = { \
        void apply(inout bit<16> value, out bit<16> rv) { rv = value; } \
    }; \
    Register<bit<16>, bit<8>>(8192) diary; \
    RegisterAction<bit<16>, bit<8>, bit<32>>(diary) note = { \
        void apply(inout bit<16> value, out bit<32> rv) { value = (bit<16>)hdr.p.k; rv = this.address(); } \
    };
#define BODY \
    if (hdr.p.g == 0) { \
        join.enqueue(); \
        put.push(); \
    } else { \
        hdr.p.b = leave.dequeue(); \
        hdr.p.f = take.pop(); \
    } \
    if (hdr.p.h == 0) { hdr.p.c = note.execute_log(); } else { hdr.p.k = (bit<8>)diary.read(hdr.p.k); }
#include "../cases/frame.p4"
