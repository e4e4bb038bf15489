// The port's valid bit may lie over a flag that is dead by then, beside drop_ctl. If it moves away, `finish`
// has to keep that bit while it writes drop_ctl from two sources.
// flags: --target tofino2 --Wdisable
#include "../blocks.p4"

header data_h { bit<7> pad; bit<9> port; bit<8> age; bit<8> slot; }
struct headers_t { data_h h; }
struct meta_t { bit<1> seen; bit<1> known; bit<1> stale; }

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<1>, bit<8>>(256) marks;
    RegisterAction<bit<1>, bit<8>, bit<1>>(marks) look = {
        void apply(inout bit<1> mark, out bit<1> result) { result = mark; }
    };
    Random<bit<1>>() coin;
    action finish() {
        tm.ucast_egress_port = hdr.h.port;
        dprsr.drop_ctl = (bit<3>)md.stale;
    }
    @stage(11) table last { key = { md.known : ternary; } actions = { finish; NoAction; } const entries = { 0 : finish; } }
    apply {
        if (hdr.h.pad == 1) {
            md.seen = look.execute(hdr.h.slot);
            if (md.seen == 1) { md.known = 1; }
        }
        if (hdr.h.age == 7) { md.stale = 1; }
        bit<1> side = coin.get();
        if (side == 1) { tm.ucast_egress_port = 4; } else { tm.ucast_egress_port = 5; }
        last.apply();
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
