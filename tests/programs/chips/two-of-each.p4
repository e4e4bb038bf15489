// Takes two of each unit of Tofino 2 that other programs take one of: values on the parser counter's stack,
// random number generators, and buses for true egress accounting.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<8> outer; bit<8> inner; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    ParserCounter() left;
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); left.set(8w3); transition outer; }
    state outer { left.push(hdr.h.outer); transition select(left.is_zero()) { true: accept; false: inner; } }
    state inner { left.push(hdr.h.inner); transition select(left.is_zero()) { true: accept; false: close; } }
    state close { pkt.advance(8); left.pop(); transition select(left.is_zero()) { true: accept; false: skip; } }
    state skip { pkt.advance(8); transition accept; }
}
INGRESS {
    Random<bit<32>>() first;
    Random<bit<32>>() second;
    apply { FORWARD; hdr.h.a = first.get(); hdr.h.b = second.get(); }
}
PLAIN_INGRESS_DEPARSER PLAIN_EGRESS_PARSER
EGRESS {
    Counter<bit<32>, bit<8>>(4, CounterType_t.BYTES, true) sent;
    Counter<bit<32>, bit<8>>(4, CounterType_t.BYTES, true) sent_again;
    apply { sent.count(1); sent_again.count(2); }
}
PLAIN_EGRESS_DEPARSER MAIN
