// A loop that pushes and never pops.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<8> length; bit<16> other; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    ParserCounter() left;
    state start {
        pkt.advance(8);
        left.push(8w1); // error: the counter's stack holds 3 values
        transition select(pkt.lookahead<bit<8>>()) { 0: accept; default: start; }
    }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
