// One side of the `if` never runs. Both apply one table, so they must still be seen to exclude each other.
#include "../blocks.p4"

header h_t { bit<8> a; }
struct headers_t { h_t h; }
struct meta_t { bit<8> zero; }

PLAIN_INGRESS_PARSER

INGRESS {
    table shared { actions = { NoAction; } }
    apply {
        FORWARD;
        if (md.zero != 4) {
            hdr.h.a = 0;
            shared.apply();
        } else {
            hdr.h.a = 1;
            shared.apply();
        }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
