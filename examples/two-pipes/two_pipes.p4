// Two pipelines in one chip: pipes 0 and 2 bridge by address, and pipes 1 and 3 send all to a collector.
#include "headers.p4"
#include "no_egress.p4"
#include "ethernet_only.p4"

control Forward(inout headers_t hdr, inout nothing_t md,
                in ingress_intrinsic_metadata_t intr,
                in ingress_intrinsic_metadata_from_parser_t prsr,
                inout ingress_intrinsic_metadata_for_deparser_t dprsr,
                inout ingress_intrinsic_metadata_for_tm_t tm) {
    action send(PortId_t port) {
        tm.ucast_egress_port = port;
    }

    table stations {
        key = { hdr.ethernet.dst : exact; }
        actions = { send; }
        size = 4096;
    }

    apply {
        stations.apply();
    }
}

control Collect(inout headers_t hdr, inout nothing_t md,
                in ingress_intrinsic_metadata_t intr,
                in ingress_intrinsic_metadata_from_parser_t prsr,
                inout ingress_intrinsic_metadata_for_deparser_t dprsr,
                inout ingress_intrinsic_metadata_for_tm_t tm) {
    apply {
        hdr.ethernet.dst = 0x0200000000CC;
        tm.ucast_egress_port = 136;
    }
}

Pipeline(EthernetParser(), Forward(), EthernetDeparser(), NoEgressParser(), NoEgress(), NoEgressDeparser()) bridge;
Pipeline(EthernetParser(), Collect(), EthernetDeparser(), NoEgressParser(), NoEgress(), NoEgressDeparser()) tap;
Switch(bridge, tap) main;
