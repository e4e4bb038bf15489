// Registers that one ALU cannot hold: by a field, by a parameter that the result overwrites, and by a constant.
#include "../blocks.p4"

header data_h { bit<32> index; bit<32> value; bit<32> old; bit<32> slot; bit<8> op; bit<8> seen; bit<16> pad; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<32>, bit<32>>(200000) large;
    RegisterAction<bit<32>, bit<32>, bit<32>>(large) swap = {
        void apply(inout bit<32> entry, out bit<32> result) { result = entry; entry = hdr.h.value; }
    };
    RegisterAction<bit<32>, bit<32>, bit<32>>(large) bump = {
        void apply(inout bit<32> entry, out bit<32> result) { entry = entry + 1; result = entry; }
    };
    Register<bit<8>, bit<32>>(600000) marks;
    RegisterAction<bit<8>, bit<32>, bit<8>>(marks) mark = {
        void apply(inout bit<8> entry, out bit<8> result) { entry = entry + 1; result = entry; }
    };
    action bump_at(bit<32> place) { hdr.h.slot = bump.execute(place); }
    table bumps { key = { hdr.h.op : exact; } actions = { bump_at; } }
    apply {
        FORWARD;
        if (hdr.h.op == 0) { hdr.h.old = swap.execute(hdr.h.index); } else { bumps.apply(); }
        hdr.h.seen = mark.execute(599999);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
