// Three tables whose branches wait for a chain of lookups: more far successors at once than there are tags.
// The limit on clauses keeps the branches from becoming tests of flags.
// flags: --target tofino2 --max-clause 99
#define STEP(name, from, to) \
    action name##_put(bit<32> v) { to = v; } \
    table name { key = { from : exact; } actions = { name##_put; } default_action = name##_put(5); }
#define FORK(name, field) \
    action name##_1() {} \
    action name##_2() {} \
    action name##_3() {} \
    table name { key = { field : exact; } actions = { name##_1; name##_2; name##_3; NoAction; } }
#define TAKE(name, target) \
    switch (name.apply().action_run) { \
        name##_1 : { target = target + hdr.p.d; } \
        name##_2 : { target = target ^ hdr.p.d; } \
        name##_3 : { target = target - hdr.p.d; } \
    }
#define LOCALS \
    STEP(first, hdr.p.e, md.t) STEP(second, md.t, md.u) STEP(third, md.u, hdr.p.d) \
    FORK(left, hdr.p.g) FORK(middle, hdr.p.h) FORK(right, hdr.p.k)
#define BODY \
    first.apply(); \
    second.apply(); \
    third.apply(); \
    TAKE(left, hdr.p.a) TAKE(middle, hdr.p.b) TAKE(right, hdr.p.c)
#include "../cases/frame.p4"
