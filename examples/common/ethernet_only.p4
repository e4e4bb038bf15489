// An ingress parser and deparser for programs that look no further than Ethernet. Include no_egress.p4 first.
struct headers_t {
    ethernet_h ethernet;
}

parser EthernetParser(packet_in pkt, out headers_t hdr, out nothing_t md, out ingress_intrinsic_metadata_t intr) {
    state start {
        pkt.extract(intr);
        pkt.advance(PORT_METADATA_SIZE);
        pkt.extract(hdr.ethernet);
        transition accept;
    }
}

control EthernetDeparser(packet_out pkt, inout headers_t hdr, in nothing_t md,
                         in ingress_intrinsic_metadata_for_deparser_t dprsr) {
    apply {
        pkt.emit(hdr);
    }
}
