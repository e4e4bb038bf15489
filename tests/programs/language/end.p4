// The pipe around a test of the language: every packet goes to port 2.
struct empty_t {}

parser InParser(packet_in pkt, out headers_t hdr, out empty_t md, out ingress_intrinsic_metadata_t intr) {
    state start {
        pkt.extract(intr);
        pkt.advance(PORT_METADATA_SIZE);
        pkt.extract(hdr.p);
#ifdef HAS_PARSER
        Rest.apply(pkt, hdr);
#endif
        transition accept;
    }
}

control In(inout headers_t hdr, inout empty_t md, in ingress_intrinsic_metadata_t intr,
           in ingress_intrinsic_metadata_from_parser_t prsr,
           inout ingress_intrinsic_metadata_for_deparser_t dprsr,
           inout ingress_intrinsic_metadata_for_tm_t tm) {
    apply {
        tm.ucast_egress_port = 2;
        tm.bypass_egress = 1;
        Test.apply(hdr);
    }
}

control InDeparser(packet_out pkt, inout headers_t hdr, in empty_t md) {
    apply { pkt.emit(hdr); }
}

parser OutParser(packet_in pkt, out empty_t hdr, out empty_t md, out egress_intrinsic_metadata_t intr) {
    state start {
        pkt.extract(intr);
        transition accept;
    }
}

control Out(inout empty_t hdr, inout empty_t md) {
    apply {}
}

control OutDeparser(packet_out pkt, inout empty_t hdr, in empty_t md) {
    apply {}
}

Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser()) pipe;
Switch(pipe) main;
