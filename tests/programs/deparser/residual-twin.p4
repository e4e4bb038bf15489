// A residual fills a container of its own, so a mirror that wants it in the middle of a byte takes a copy.
// model: no, its harness has no mirror sessions
#include "../blocks.p4"

header data_h { bit<16> a; bit<4> p; bit<4> n; }
header note_h { bit<4> p; bit<16> residual; bit<4> n; }
struct headers_t { data_h h; }
struct meta_t { bit<16> residual; bit<4> p; bit<4> n; MirrorId_t session; }

INGRESS_PARSER {
    Checksum() unit;
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        unit.subtract({ hdr.h.a });
        unit.subtract_all_and_deposit(md.residual);
        transition accept;
    }
}

INGRESS { apply { FORWARD; md.p = hdr.h.p; md.n = hdr.h.n; md.session = 5; dprsr.mirror_type = 1; } }

INGRESS_DEPARSER {
    Mirror() mirror;
    apply {
        if (dprsr.mirror_type == 1) { mirror.emit<note_h>(md.session, { md.p, md.residual, md.n }); }
        pkt.emit(hdr);
    }
}

PLAIN_EGRESS
MAIN
