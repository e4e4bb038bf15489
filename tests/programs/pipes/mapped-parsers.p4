// The second parser serves the ports of two units, and the first all the others.
// model: no, its harness loads only one parser
#include "../blocks.p4"

header data_h { bit<8> mark; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

parser MarkingParser(packet_in pkt, out headers_t hdr, out meta_t md, out ingress_intrinsic_metadata_t intr) {
    state start { SKIP_INTRINSICS; pkt.extract(hdr.h); hdr.h.mark = 0xbb; transition accept; }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS

@default_portmap({0}, {2, 3})
IngressParsers(InParser(), MarkingParser()) ingress_parsers;
EgressParsers(OutParser()) egress_parsers;
MultiParserPipeline(ingress_parsers, In(), InDeparser(), egress_parsers, Out(), OutDeparser()) pipe0;
MultiParserSwitch(pipe0) main;
