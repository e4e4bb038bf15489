// An egress that passes each packet on as it is.
struct nothing_t {}

parser NoEgressParser(packet_in pkt, out nothing_t hdr, out nothing_t md, out egress_intrinsic_metadata_t intr) {
    state start {
        pkt.extract(intr);
        transition accept;
    }
}

control NoEgress(inout nothing_t hdr, inout nothing_t md,
                 in egress_intrinsic_metadata_t intr,
                 in egress_intrinsic_metadata_from_parser_t prsr,
                 inout egress_intrinsic_metadata_for_deparser_t dprsr,
                 inout egress_intrinsic_metadata_for_output_port_t port) {
    apply {}
}

control NoEgressDeparser(packet_out pkt, inout nothing_t hdr, in nothing_t md,
                         in egress_intrinsic_metadata_for_deparser_t dprsr) {
    apply {}
}
