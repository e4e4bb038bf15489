// For few-containers.yaml: independent calls of one control, each with locals that are dead before the next begins.
// The locals of all the calls do not fit side by side, so some must take turns; overlaying them all would put
// every call after the one before.
// flags: --target tofino2
#include "../blocks.p4"

#define EACH(DO) DO(a) DO(b) DO(c) DO(d) DO(e) DO(f) DO(g) DO(i)
#define MEMBER(name) bit<8> name;
#define INSTANCE(name) Classify() for_##name;
#define CALL(name) for_##name.apply(hdr.h.name);

header data_h { EACH(MEMBER) }
struct headers_t { data_h h; }
struct meta_t { }

control Classify(inout bit<8> value) {
    bit<160> class;
    action load(bit<160> wide) { class = wide; }
    table classes { key = { value : exact; } actions = { load; } default_action = load(0); size = 16; }
    action store(bit<8> narrow) { value = narrow; }
    table results { key = { class : exact; } actions = { store; } size = 16; }
    apply { classes.apply(); results.apply(); }
}

PLAIN_INGRESS_PARSER

INGRESS {
    EACH(INSTANCE)
    apply { FORWARD; EACH(CALL) }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
