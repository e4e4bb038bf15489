// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<1600> skipped; }
struct headers_t { data_h first; data_h second; data_h third; }
struct meta_t {}

INGRESS_PARSER {
    state start { SKIP_INTRINSICS; transition accept; }
}
INGRESS {
    apply { FORWARD; }
}
PLAIN_INGRESS_DEPARSER

EGRESS_PARSER {
    state start { // error: past 512 the chip cannot parse
        pkt.extract(intr);
        pkt.extract(hdr.first);
        pkt.extract(hdr.second);
        pkt.extract(hdr.third);
        transition accept;
    }
}
EGRESS {
    apply {}
}
EGRESS_DEPARSER {
    apply { pkt.emit(hdr); }
}
MAIN
