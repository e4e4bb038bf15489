// A bridge that drops the frames of blocked sources. It takes two stages, since `destinations` waits for the verdict
// of `sources`.
#include "headers.p4"
#include "no_egress.p4"
#include "ethernet_only.p4"

control Ingress(inout headers_t hdr, inout nothing_t md,
                in ingress_intrinsic_metadata_t intr,
                in ingress_intrinsic_metadata_from_parser_t prsr,
                inout ingress_intrinsic_metadata_for_deparser_t dprsr,
                inout ingress_intrinsic_metadata_for_tm_t tm) {
    bit<1> is_blocked;

    action mark(bit<1> blocks) {
        is_blocked = blocks;
    }

    table sources {
        key = { hdr.ethernet.src : exact; }
        actions = { mark; }
        default_action = mark(0);
        size = 1024;
    }

    action forward(PortId_t port) {
        tm.ucast_egress_port = port;
    }

    table destinations {
        key = { hdr.ethernet.dst : exact; }
        actions = { forward; NoAction; }
        size = 1024;
    }

    apply {
        sources.apply();
        if (is_blocked == 1) {
            dprsr.drop_ctl = 1;
        } else {
            destinations.apply();
        }
    }
}

Pipeline(EthernetParser(), Ingress(), EthernetDeparser(), NoEgressParser(), NoEgress(), NoEgressDeparser()) pipe;
Switch(pipe) main;
