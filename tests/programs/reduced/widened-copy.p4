// flags: --target tofino2
// Operations want one narrow operand in different places, so a copy takes it with the zeros above it.
#include "../blocks.p4"

header h_t { bit<29> a; bit<32> b; bit<32> c; bit<8> d; bit<32> e; bit<4> f; bit<7> g; bit<8> kind; }
header option_t { bit<32> a; bit<8> b; }
struct headers_t { h_t h; option_t option; }
struct meta_t { bit<16> step; bit<32> parsed; }

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        md.parsed = (bit<32>)hdr.h.a;
        transition select(hdr.h.kind) { 2: option; default: accept; }
    }
    state option {
        pkt.extract(hdr.option);
        md.step = 2;
        transition accept;
    }
}

INGRESS {
    action add_step(bit<12> base) { hdr.h.a = (bit<29>)base + (bit<29>)md.step; }
    action subtract() { hdr.h.d = (bit<8>)hdr.h.a - hdr.h.d; }
    table first { actions = { add_step; subtract; NoAction; } }

    action add_nibble(bit<48> data) { hdr.h.a = (bit<29>)hdr.h.f + data[47:19]; }
    table second {
        key = { md.parsed : ternary; }
        actions = { add_nibble; NoAction; }
        default_action = add_nibble(0xe3a9c68f8b5f);
    }

    action raise(bit<8> least) { hdr.h.kind = max(hdr.h.d, least); }
    action negate(bit<3> value) {
        hdr.h.e = -(bit<32>)value;
        hdr.h.d = hdr.h.e[19:12] | (bit<8>)value;
    }
    table third {
        actions = { raise; negate; NoAction; }
        default_action = negate(6);
    }

    apply {
        FORWARD;
        first.apply();
        if (second.apply().miss) {
            third.apply();
            if (hdr.h.kind > hdr.h.d || (int<16>)md.step > 2)
                hdr.h.c[27:5] = 0x3fffff - (bit<23>)hdr.h.f;
        } else {
            hdr.h.b = md.parsed;
        }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
