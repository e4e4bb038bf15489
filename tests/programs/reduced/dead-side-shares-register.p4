// One side of the `if` never runs. Both use one register, so they must still be seen to exclude each other.
#include "../blocks.p4"

header h_t { bit<8> a; bit<8> b; }
struct headers_t { h_t h; }
struct meta_t { bit<4> zero; bit<2> index; }

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<8>, bit<2>>(4) counts;
    RegisterAction<bit<8>, bit<2>, bit<8>>(counts) step = {
        void apply(inout bit<8> count, out bit<8> result) {
            result = count;
            count = count + 1;
        }
    };
    table unreachable { actions = { NoAction; } }

    action set_index(bit<2> index) { md.index = index; }
    table indexes { actions = { set_index; } }

    apply {
        FORWARD;
        if (md.zero == 7) {
            unreachable.apply();
            hdr.h.a = step.execute(md.index);
        } else {
            if (hdr.h.b != 0)
                indexes.apply();
            hdr.h.a = step.execute(md.index);
        }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
