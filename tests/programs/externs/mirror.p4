// Ingress mirrors the packet as it came, and egress as it leaves, each behind a header of its own.
// model: no, its harness has no mirror sessions
#define TYPES \
    header note_h { bit<16> tag; }
#define META \
    MirrorId_t session; bit<16> tag;
#define BODY \
    hdr.p.a = hdr.p.a + 1; \
    if (hdr.p.e == 1) { dprsr.mirror_type = 1; md.session = 5; md.tag = 0x1234; }
#define DEPARSER_LOCALS \
    Mirror() copy;
#define BEFORE_EMIT \
    if (dprsr.mirror_type == 1) { copy.emit<note_h>(md.session, { md.tag }); }
#define EGRESS_BODY \
    if (hdr.p.e == 2 && intr.egress_port == 2) { dprsr.mirror_type = 2; md.session = 6; md.tag = 0xABCD; }
#define EGRESS_DEPARSER_LOCALS \
    Mirror() copy;
#define EGRESS_BEFORE_EMIT \
    if (dprsr.mirror_type == 2) { copy.emit<note_h>(md.session, { md.tag }); }
#include "frame.p4"
