// A digest tells the control plane of fields, whether or not they are whole bytes.
// model: no, its harness cannot read a digest
#define TYPES \
    struct report_t { bit<32> source; PortId_t port; }
#define META \
    PortId_t port;
#define BODY \
    md.port = intr.ingress_port; \
    if (hdr.p.e == 1) { dprsr.digest_type = 1; }
#define DEPARSER_LOCALS \
    Digest<report_t>() learn;
#define BEFORE_EMIT \
    if (dprsr.digest_type == 1) { learn.pack({ hdr.p.a, md.port }); }
#include "frame.p4"
