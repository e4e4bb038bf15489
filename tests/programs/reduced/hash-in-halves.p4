// Copies go through the hash path, and one of them overfills the immediate path unless it is taken in halves.
#include "../blocks.p4"

header h_t { bit<12> a; bit<32> b; bit<32> c; bit<4> d; bit<8> e; }
struct headers_t { h_t h; }
struct meta_t { bit<8> index; bit<1> choice; }

PLAIN_INGRESS_PARSER

INGRESS {
    action choose() { md.choice = (bit<1>)hdr.h.d; }
    table first { actions = { choose; NoAction; } }

    action fill(bit<1> value) { hdr.h.c[19:12] = md.choice != 0 ? (bit<8>)value : hdr.h.b[11:4]; }
    table second {
        key = { md.index[6:1] : exact; }
        actions = { fill; NoAction; }
        default_action = fill(1);
    }

    apply {
        FORWARD;
        first.apply();
        if (second.apply().hit)
            hdr.h.c = (bit<32>)((int<32>)hdr.h.c >> 24);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
