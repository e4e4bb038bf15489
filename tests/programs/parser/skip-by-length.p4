// The counter, loaded from half a byte, and an advance by a field, each skip bytes.
#include "../blocks.p4"

header lengths_h { bit<4> words; bit<10> other; bit<2> triples; }
header tail_h { bit<8> mark; }
struct headers_t { lengths_h h; tail_h tail; }
struct meta_t {}

INGRESS_PARSER {
    ParserCounter() left;
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); left.set(hdr.h.words); transition more; }
    state more { transition select(left.is_zero()) { true: done; false: skip; } }
    state skip { pkt.advance(16); left.decrement(1); transition more; }
    state done { pkt.advance((bit<32>)hdr.h.triples * 24); pkt.extract(hdr.tail); transition accept; }
}

INGRESS { apply { FORWARD; hdr.tail.mark = ~hdr.tail.mark; } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
