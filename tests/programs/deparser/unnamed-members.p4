// Digests and port metadata whose members have no names of their own.
#include "../blocks.p4"

header data_h { bit<8> a; bit<16> b; }
struct headers_t { data_h h; }
struct meta_t { bit<16> zone; }

INGRESS_PARSER {
    state start {
        pkt.extract(intr);
        md.zone = port_metadata_unpack<bit<16>>(pkt);
        pkt.extract(hdr.h);
        transition accept;
    }
}

INGRESS { apply { FORWARD; hdr.h.b = md.zone; dprsr.digest_type = hdr.h.a[2:0]; } }

INGRESS_DEPARSER {
    Digest<bit<8>>() single;
    Digest<tuple<bit<8>, bit<16>>>() pair;
    apply {
        if (dprsr.digest_type == 1) { single.pack(hdr.h.a); }
        if (dprsr.digest_type == 2) { pair.pack({ hdr.h.a, hdr.h.b }); }
        pkt.emit(hdr);
    }
}

PLAIN_EGRESS
MAIN
