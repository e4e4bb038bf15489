// flags: --target tofino2
// A carry may spoil the spare bits beside `small`. Writes of different bits of it still need no order.
#include "../blocks.p4"

header h_t { bit<8> a; bit<8> b; }
struct headers_t { h_t h; }
struct meta_t { bit<8> amount; bit<3> small; }

PLAIN_INGRESS_PARSER

INGRESS {
    action fill(bit<32> data) { md.small = (data[10:9] + data[29:28]) ++ (data[2:2] ^ data[0:0]); }
    table first { actions = { fill; NoAction; } }

    action load() { md.amount = hdr.h.a; }
    table second { actions = { load; NoAction; } }

    action subtract() { md.small = md.small - (bit<3>)md.amount; }
    table third { actions = { subtract; NoAction; } }

    apply {
        FORWARD;
        first.apply();
        second.apply();
        third.apply();
        hdr.h.b = (bit<8>)md.small;
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
