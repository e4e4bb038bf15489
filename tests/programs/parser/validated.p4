// is_validated sees what the parser has set, and may be asked in a register action.
#include "../blocks.p4"

header data_h { bit<8> kind; bit<8> from_parser; bit<8> from_control; }
struct headers_t { data_h h; }
struct meta_t {}

parser InParser(packet_in pkt, out headers_t hdr, out meta_t md, out ingress_intrinsic_metadata_t intr,
                out ingress_intrinsic_metadata_for_tm_t tm) {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        transition select(hdr.h.kind) { 1 : grouped; default : accept; }
    }
    state grouped { tm.mcast_grp_a = 5; transition accept; }
}

INGRESS {
    Register<bit<8>, bit<1>>(2) forwarded;
    RegisterAction<bit<8>, bit<1>, bit<8>>(forwarded) count = {
        void apply(inout bit<8> value, out bit<8> total) {
            if (is_validated(tm.ucast_egress_port)) { value = value + 1; }
            total = value;
        }
    };
    apply {
        if (is_validated(tm.mcast_grp_a)) { hdr.h.from_parser = 1; }
        invalidate(tm.mcast_grp_a);
        if (hdr.h.kind == 1) { FORWARD; }
        hdr.h.from_control = count.execute(0);
        FORWARD;
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
