// Skips options within a total length: the counter of each option's bytes lies on top of that of the whole.
// flags: --target tofino2
#include "../blocks.p4"

header first_h { bit<8> length; }
header option_h { bit<8> kind_and_length; }
header last_h { bit<16> value; }
struct headers_t { first_h h; last_h last; }
struct meta_t {}

INGRESS_PARSER {
    ParserCounter() left;
    option_h option;
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); left.set(hdr.h.length); transition next; }
    state next { transition select(left.is_zero()) { true: last; false: open; } }
    state open {
        pkt.extract(option);
        left.decrement(1);
        left.push(option.kind_and_length, 255, 0, 0x1f, 0, true);
        transition inside;
    }
    state inside { transition select(left.is_zero()) { true: close; false: skip; } }
    state skip { pkt.advance(8); left.decrement(1); transition inside; }
    state close { left.pop(); transition next; }
    state last { pkt.extract(hdr.last); transition accept; }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
