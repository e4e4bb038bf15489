// A checksum unit writes its verdict as 16 bits, which must not reach a container that is extracted later.
// One verdict is metadata, and the other lies in a header of one byte.
#include "../blocks.p4"

header data_h { bit<8> a; bit<8> b; }
header tail_h { bit<8> c; }
header note_h { bit<7> rest; bool is_bad; }
struct headers_t { data_h h; tail_h tail; note_h note; }
struct meta_t { bool is_bad; }

INGRESS_PARSER {
    Checksum() unit;
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.h);
        unit.add(hdr.h);
        hdr.note.setValid();
        hdr.note.rest = 0;
        hdr.note.is_bad = unit.verify();
        transition accept;
    }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER

EGRESS_PARSER {
    Checksum() unit;
    state start {
        pkt.extract(intr);
        pkt.extract(hdr.h);
        unit.add(hdr.h);
        md.is_bad = unit.verify();
        transition select(hdr.h.a) { 1: tail; default: accept; }
    }
    state tail { pkt.extract(hdr.tail); transition accept; }
}

EGRESS {
    apply {
        if (md.is_bad) { hdr.h.a = hdr.h.a + 1; }
        if (hdr.tail.isValid()) { hdr.h.b = hdr.h.b + 1; hdr.tail.c = hdr.tail.c + 2; }
    }
}

PLAIN_EGRESS_DEPARSER
MAIN
