// A varbit whose length a field gives. A length out of range stops the parser.
#include "../blocks.p4"

header first_h { bit<4> version; bit<4> words; bit<8> strips; }
header options_h { varbit<128> bytes; }
header tail_h { bit<8> mark; }
struct headers_t { first_h h; options_h options; tail_h tail; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        pkt.extract(hdr.options, ((bit<32>)hdr.h.words - 2) * 32);
        pkt.extract(hdr.tail);
        transition accept;
    }
}

INGRESS {
    apply {
        FORWARD;
        if (hdr.h.strips == 1) { hdr.options.setInvalid(); } else { hdr.tail.mark = ~hdr.tail.mark; }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
