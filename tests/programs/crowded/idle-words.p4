// In few-containers.yaml this fits only if `first` and `second` take turns, though both must start as zero, and
// if the header's words wait in dark containers meanwhile.
// flags: --target tofino2
#define TYPES struct wide_t { bit<128> w0; bit<128> w1; bit<128> w2; bit<128> w3; }
#define KEYS(s) s.w0 : exact; s.w1 : exact; s.w2 : exact; s.w3 : exact;
#define FILLED(a) { a ++ a ++ a ++ a, a ++ a ++ a ++ a, a ++ a ++ a ++ a, a ++ a ++ a ++ a }
#define LOCALS \
    wide_t first; \
    wide_t second; \
    bit<8> step; \
    bit<8> further; \
    action stamp(bit<8> next) { \
        hdr.p.a = ~hdr.p.a; hdr.p.b = ~hdr.p.b; hdr.p.c = ~hdr.p.c; hdr.p.d = ~hdr.p.d; \
        hdr.p.x = ~hdr.p.x; hdr.p.z = ~hdr.p.z; hdr.p.y = ~hdr.p.y; \
        step = next; \
    } \
    table start { key = { hdr.p.k : exact; } actions = { stamp; } } \
    action fill_first(bit<32> a) { first = FILLED(a); } \
    table load_first { key = { step : exact; } actions = { fill_first; } } \
    action go_on(bit<8> next) { further = next; } \
    table test_first { key = { KEYS(first) } actions = { go_on; } } \
    action fill_second(bit<32> a) { second = FILLED(a); } \
    table load_second { key = { further : exact; } actions = { fill_second; } } \
    action finish(bit<8> mark) { hdr.p.h = mark; } \
    table test_second { key = { KEYS(second) } actions = { finish; } }
#define BODY \
    start.apply(); \
    load_first.apply(); \
    test_first.apply(); \
    load_second.apply(); \
    test_second.apply();
#include "../cases/frame.p4"
