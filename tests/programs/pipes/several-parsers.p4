// Three ingress parsers, each with its own table of port metadata, which only one of them reads.
#include "../blocks.p4"

header data_h { bit<16> zone; }
struct headers_t { data_h h; }
struct meta_t {}
struct port_t { bit<16> zone; }

PLAIN_INGRESS_PARSER

parser ZoneParser(packet_in pkt, out headers_t hdr, out meta_t md, out ingress_intrinsic_metadata_t intr) {
    state start {
        pkt.extract(intr);
        port_t port = port_metadata_unpack<port_t>(pkt);
        hdr.h = { port.zone };
        transition accept;
    }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS

IngressParsers(InParser(), ZoneParser(), InParser()) ingress_parsers;
EgressParsers(OutParser()) egress_parsers;
MultiParserPipeline(ingress_parsers, In(), InDeparser(), egress_parsers, Out(), OutDeparser()) pipe0;
MultiParserSwitch(pipe0) main;
