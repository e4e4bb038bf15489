// Control enters stages that wait for the one before, from there and on a tag, so prediction powers their tables.
// The port has a container to itself, so that its constant is small enough for the always-run action.
// flags: --target tofino2
#define LOCALS \
    @pa_solitary("ingress", "ig_intr_md_for_tm.ucast_egress_port") \
    action to_t(bit<32> v) { md.t = v; } \
    action to_u(bit<32> v) { md.u = v; } \
    action to_a(bit<32> v) { hdr.p.a = v; } \
    action to_b(bit<32> v) { hdr.p.b = v; } \
    table first { key = { hdr.p.k : exact; } actions = { to_t; } } \
    table near { key = { md.t : exact; } actions = { to_u; } } \
    table later { key = { md.u : ternary; } actions = { to_a; } } \
    @stage(2) table far { key = { hdr.p.g : ternary; } actions = { to_b; } }
#define BODY \
    if (first.apply().hit) { \
        near.apply(); \
        later.apply(); \
    } else { \
        far.apply(); \
    }
#include "../cases/frame.p4"
