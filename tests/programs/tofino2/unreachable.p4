// Tables that no packet reaches stay on the chip for the control plane, and must not run: each would mark the packet.
// flags: --target tofino2
#define IDLE(NAME, FIELD) \
    action mark_##NAME() { FIELD = 0xee; } \
    table NAME { key = { hdr.p.e : exact; } actions = { mark_##NAME; } default_action = mark_##NAME(); }
#define LOCALS \
    IDLE(never, hdr.p.a) IDLE(never_either, hdr.p.b) IDLE(on_hit, hdr.p.c) IDLE(on_leaving, hdr.p.d) IDLE(after_all, hdr.p.f) \
    action count() { hdr.p.g = hdr.p.g + 1; } \
    table keyless { actions = { count; } default_action = count(); } \
    action leave() { hdr.p.h = 1; exit; } \
    table maybe { key = { hdr.p.k : exact; } actions = { leave; NoAction; } const entries = { 1 : leave(); } } \
    table surely { key = { hdr.p.k : exact; } actions = { leave; } const default_action = leave(); }
#define BODY \
    if (md.t != 0) { never.apply(); never_either.apply(); } \
    if (keyless.apply().hit) { on_hit.apply(); } \
    switch (maybe.apply().action_run) { leave: { on_leaving.apply(); } } \
    surely.apply(); \
    after_all.apply();
#include "../cases/frame.p4"
