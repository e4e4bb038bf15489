// A value set over two fields, one of them parsed long before, and port metadata.
// model: no, its harness cannot fill a value set
#include "../blocks.p4"

header data_h { bit<96> address; bit<16> kind; bit<16> tag; }
struct headers_t { data_h h; }
struct port_t { bit<4> unused; bit<12> tag; }
struct meta_t { port_t port; bool is_known; }
struct known_t { bit<16> kind; PortId_t port; }

INGRESS_PARSER {
    value_set<known_t>(2) known;
    state start { pkt.extract(intr); md.port = port_metadata_unpack<port_t>(pkt); transition data; }
    state data {
        pkt.extract(hdr.h);
        transition select(hdr.h.kind, intr.ingress_port) { known: mark; (0x0800, _): accept; }
    }
    state mark { md.is_known = true; transition accept; }
}

INGRESS { apply { FORWARD; if (md.is_known) { hdr.h.tag = (bit<16>)md.port.tag; } } }

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
