// Mirrors whose lists share fields, with constants and padding, and digests under other conditions.
// model: no, its harness has no mirror sessions
#include "../blocks.p4"

header data_h { bit<8> kind; bit<4> high; bit<12> low; bit<48> address; }
header short_h { bit<8> mark; @padding bit<7> pad; PortId_t port; }
header long_h { bit<8> mark; bit<16> port; bit<4> zero; bit<12> low; }
struct headers_t { data_h h; }
struct meta_t { MirrorId_t session; PortId_t port; }
struct seen_t { bit<48> address; bit<12> low; bit<8> mark; }

PLAIN_INGRESS_PARSER

INGRESS {
    apply {
        FORWARD;
        md.session = 5;
        dprsr.digest_type = 4;
        if (hdr.h.kind == 1) { dprsr.mirror_type = 1; } else if (hdr.h.kind == 2) { dprsr.mirror_type = 2; }
        md.port = intr.ingress_port;
    }
}

INGRESS_DEPARSER {
    Mirror() mirror;
    Digest<seen_t>() seen;
    apply {
        if (dprsr.mirror_type == 1) {
            mirror.emit<short_h>(md.session, { 0xa1, 0, md.port });
        } else if (dprsr.mirror_type == 2) {
            mirror.emit<long_h>(md.session, { 0xa2, (bit<16>)md.port, 0, hdr.h.low });
        }
        if (dprsr.digest_type == 4 && hdr.h.high == 3) { seen.pack({ hdr.h.address, hdr.h.low, 7 }); }
        pkt.emit(hdr);
    }
}

PLAIN_EGRESS
MAIN
