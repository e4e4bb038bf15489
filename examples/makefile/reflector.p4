// Sends each frame back where it came from.
#include "headers.p4"
#include "no_egress.p4"
#include "ethernet_only.p4"

control Reflect(inout headers_t hdr, inout nothing_t md,
                in ingress_intrinsic_metadata_t intr,
                in ingress_intrinsic_metadata_from_parser_t prsr,
                inout ingress_intrinsic_metadata_for_deparser_t dprsr,
                inout ingress_intrinsic_metadata_for_tm_t tm) {
    apply {
        mac_t sender = hdr.ethernet.src;
        hdr.ethernet.src = hdr.ethernet.dst;
        hdr.ethernet.dst = sender;
        tm.ucast_egress_port = intr.ingress_port;
    }
}

Pipeline(EthernetParser(), Reflect(), EthernetDeparser(), NoEgressParser(), NoEgress(), NoEgressDeparser()) pipe;
Switch(pipe) main;
