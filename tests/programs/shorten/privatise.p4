// Three tables raise one flag.
// stages: 2
#define LOCALS \
    bit<1> is_seen = 0; \
    action see() { is_seen = 1; } \
    table t { key = { hdr.p.k : exact; } actions = { see; NoAction; } } \
    table u { key = { hdr.p.g : exact; } actions = { see; NoAction; } } \
    table v { key = { hdr.p.h : exact; } actions = { see; NoAction; } }
#define BODY \
    t.apply(); \
    u.apply(); \
    v.apply(); \
    if (is_seen == 1) { hdr.p.a = 1; }
#include "../cases/frame.p4"
