// flags: --target tofino2
// A copy follows `mix` on a hit and on a miss. On a hit it is dead, and would spoil an overlay if it stayed.
#include "../blocks.p4"

header h_t { bit<32> a; bit<60> b; bit<8> c; bit<7> d; bit<5> e; bit<8> kind; }
header option_t { bit<16> a; bit<8> b; }
struct headers_t { h_t h; option_t option; }
struct meta_t { bit<16> zero; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.kind) { 3: option; default: accept; }
    }
    state option { pkt.extract(hdr.option); transition accept; }
}

INGRESS {
    Hash<bit<8>>(HashAlgorithm_t.IDENTITY) hash;
    action mix() { hdr.option.b = (hdr.option.b | hdr.h.c) + hdr.h.c; }
    table lookup {
        key = { hdr.h.c : lpm; }
        actions = { mix; NoAction; }
        default_action = mix();
        size = 16;
    }

    apply {
        FORWARD;
        if (lookup.apply().hit)
            hdr.option.b = hash.get({ hdr.h.a[16:8], hdr.h.e, md.zero });
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
