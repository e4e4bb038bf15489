// Only one of two pipes has a ghost thread, and that reads none of its input.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<8> a; }
struct headers_t { data_h h; }
struct meta_t {}

control Ghost(in ghost_intrinsic_metadata_t queue) {
    Counter<bit<32>, bit<1>>(1, CounterType_t.PACKETS) reports;
    apply { reports.count(0); }
}

PLAIN_INGRESS_PARSER
PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS

Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser(), Ghost()) haunted;
Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser()) plain;
Switch(haunted, plain) main;
