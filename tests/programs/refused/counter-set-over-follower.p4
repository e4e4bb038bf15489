// The chip would add the new value to the one on the stack.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<8> length; bit<16> other; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    ParserCounter() left;
    state start {
        left.push(8w1, true);
        left.set(8w2); // error: has update_with_top
        left.pop();
        transition select(left.is_zero()) { true: accept; false: more; }
    }
    state more { pkt.extract(hdr.h); transition accept; }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
