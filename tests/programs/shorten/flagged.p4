// A table under a flag need not wait for the tables that exclude all that set the flag.
// stages: 3
#define LOCALS \
    bool is_bridged = false; \
    action to_t(bit<32> v) { md.t = v; } \
    action to_u(bit<32> v) { md.u = v; } \
    action to_a(bit<32> v) { hdr.p.a = v; } \
    action bridge() { is_bridged = true; } \
    table classify { key = { hdr.p.h : exact; } actions = { bridge; } } \
    table first { key = { hdr.p.k : exact; } actions = { to_t; } } \
    table second { key = { md.t : exact; } actions = { to_u; } } \
    table route { key = { md.u : exact; } actions = { to_a; } } \
    table forward { key = { hdr.p.e : exact; } actions = { to_a; } }
#define BODY \
    if (hdr.p.g == 3) { \
        first.apply(); \
        second.apply(); \
        route.apply(); \
    } else { \
        classify.apply(); \
    } \
    if (is_bridged) { forward.apply(); }
#include "../cases/frame.p4"
