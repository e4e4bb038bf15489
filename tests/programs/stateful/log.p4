// A log takes the next entry only for the packets whose action calls it.
#define LOCALS \
    Register<bit<32>, bit<16>>(4096) diary; \
    RegisterAction<bit<32>, bit<16>, bit<32>>(diary) note = { \
        void apply(inout bit<32> value) { value = hdr.p.a; } \
    }; \
    action record() { note.execute_log(); } \
    action skip() { hdr.p.n = 0; } \
    table choose { \
        key = { hdr.p.g : exact; } \
        actions = { record; skip; } \
        const entries = { 0 : record(); 2 : skip(); } \
        const default_action = skip(); \
    }
#define BODY \
    if (hdr.p.g == 1) { hdr.p.b = diary.read(hdr.p.e); } else { choose.apply(); }
#include "../cases/frame.p4"
