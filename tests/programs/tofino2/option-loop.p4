// Options in any order and number, of which the last of each kind is kept.
// flags: --target tofino2
#include "../blocks.p4"

header first_h { bit<8> count; bit<8> other; }
header short_h { bit<8> kind; bit<24> value; }
header long_h { bit<8> kind; bit<8> flags; bit<32> value; }
struct headers_t { first_h h; short_h short; long_h long; }
struct meta_t {}

INGRESS_PARSER {
    ParserCounter() left;
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); left.set(hdr.h.count); transition next; }
    state next {
        transition select(left.is_zero(), pkt.lookahead<bit<8>>()) {
            (false, 1): short;
            (false, 2): long;
            default: accept;
        }
    }
    state short { pkt.extract(hdr.short); left.decrement(1); transition next; }
    state long { pkt.extract(hdr.long); left.decrement(1); transition next; }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
