// Egress reaches the set at more depths than the driver has states for it.
// model: no, its harness cannot fill a value set
#include "../blocks.p4"

header kind_h { bit<8> kind; }
header one_h { bit<8> a; }
header two_h { bit<16> a; }
header three_h { bit<24> a; }
header twelve_h { bit<96> a; }
header thirteen_h { bit<104> a; }
header eth_h { bit<48> dst; bit<48> src; bit<16> kind; }
header tag_h { bit<16> tci; bit<16> kind; }
header pair_h { bit<8> k; bit<8> v; }
struct headers_t {
    kind_h first; two_h two; three_h three; one_h one; twelve_h twelve; thirteen_h thirteen;
    eth_h eth; tag_h outer; tag_h inner; pair_h x; pair_h y;
}
struct meta_t {}

INGRESS_PARSER { state start { SKIP_INTRINSICS; transition accept; } }
PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER

EGRESS_PARSER {
    value_set<bit<8>>(2) known;
    state start {
        pkt.extract(intr);
        pkt.extract(hdr.first);
        transition select(hdr.first.kind) { 1: two; 2: three; 3: one; 4: twelve; 5: thirteen; default: eth; }
    }
    state two { pkt.extract(hdr.two); transition eth; }
    state three { pkt.extract(hdr.three); transition eth; }
    state one { pkt.extract(hdr.one); transition eth; }
    state twelve { pkt.extract(hdr.twelve); transition eth; }
    state thirteen { pkt.extract(hdr.thirteen); transition eth; }
    state eth { pkt.extract(hdr.eth); transition select(hdr.eth.kind) { 0x88a8: outer; 0x8100: inner; default: x; } }
    state outer { pkt.extract(hdr.outer); transition select(hdr.outer.kind) { 0x8100: inner; default: x; } }
    state inner { pkt.extract(hdr.inner); transition x; }
    state x { pkt.extract(hdr.x); transition select(hdr.x.k) { known: y; default: accept; } }
    state y { pkt.extract(hdr.y); transition accept; }
}

EGRESS { apply { if (hdr.y.isValid()) { hdr.y.v = 1; } } }
PLAIN_EGRESS_DEPARSER
MAIN
