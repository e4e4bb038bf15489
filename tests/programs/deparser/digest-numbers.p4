// The driver delivers one list of each Digest, however many types it is packed for.
// model: no, its harness shows no digests
#include "../blocks.p4"

header data_h { bit<5> high; bit<3> kind; bit<3> p; bit<1> between; bit<12> v; bit<16> a; bit<16> b; }
struct headers_t { data_h h; }
struct meta_t {}
struct apart_t { bit<3> p; bit<12> v; }
struct either_t { bit<16> value; }

PLAIN_INGRESS_PARSER
INGRESS { apply { FORWARD; if (hdr.h.high == 0) { dprsr.digest_type = hdr.h.kind; } } }

INGRESS_DEPARSER {
    Digest<apart_t>() apart;
    Digest<either_t>() either;
    apply {
        if (dprsr.digest_type == 0 || dprsr.digest_type == 2) { apart.pack({ hdr.h.p, hdr.h.v }); }
        if (dprsr.digest_type == 3 || dprsr.digest_type == 4) { either.pack({ hdr.h.a }); }
        pkt.emit(hdr);
    }
}

PLAIN_EGRESS
MAIN
