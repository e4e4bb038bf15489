// A firewall between pairs of ports. Rules match on addresses, protocol and port ranges; each rule counts its
// packets and bytes, and each port counts the packets that were denied.
#include "headers.p4"
#include "no_egress.p4"

struct headers_t {
    ethernet_h ethernet;
    ipv4_h     ipv4;
    ports_h    ports;
}

struct metadata_t {
    bool is_permitted;
}

parser IngressParser(packet_in pkt, out headers_t hdr, out metadata_t md,
                     out ingress_intrinsic_metadata_t intr) {
    state start {
        pkt.extract(intr);
        pkt.advance(PORT_METADATA_SIZE);
        pkt.extract(hdr.ethernet);
        md.is_permitted = false;
        transition select(hdr.ethernet.ether_type) {
            ETHERTYPE_IPV4 : parse_ipv4;
            default        : accept;
        }
    }

    // Behind options, or in a later fragment, the next bytes are not ports.
    state parse_ipv4 {
        pkt.extract(hdr.ipv4);
        transition select(hdr.ipv4.ihl, hdr.ipv4.fragment_offset, hdr.ipv4.protocol) {
            (5, 0, PROTOCOL_TCP) : parse_ports;
            (5, 0, PROTOCOL_UDP) : parse_ports;
            default              : accept;
        }
    }

    state parse_ports {
        pkt.extract(hdr.ports);
        transition accept;
    }
}

control Ingress(inout headers_t hdr, inout metadata_t md,
                in ingress_intrinsic_metadata_t intr,
                in ingress_intrinsic_metadata_from_parser_t prsr,
                inout ingress_intrinsic_metadata_for_deparser_t dprsr,
                inout ingress_intrinsic_metadata_for_tm_t tm) {
    DirectCounter<bit<64>>(CounterType_t.PACKETS_AND_BYTES) matched;
    Counter<bit<32>, PortId_t>(512, CounterType_t.PACKETS) denied;

    action permit() {
        matched.count();
        md.is_permitted = true;
    }

    action deny() {
        matched.count();
    }

    table rules {
        key = {
            hdr.ipv4.src        : ternary;
            hdr.ipv4.dst        : ternary;
            hdr.ipv4.protocol   : ternary;
            hdr.ports.isValid() : ternary @name("has_ports");
            hdr.ports.dst       : range;
        }
        actions = { permit; deny; @defaultonly NoAction; }
        const default_action = NoAction;
        counters = matched;
        size = 2048;
    }

    apply {
        if (hdr.ipv4.isValid()) {
            rules.apply();
        }
        if (md.is_permitted) {
            // Ports 0 and 1 are a pair, 2 and 3, and so on.
            tm.ucast_egress_port = intr.ingress_port ^ 1;
        } else {
            denied.count(intr.ingress_port);
            dprsr.drop_ctl = 1;
        }
    }
}

control IngressDeparser(packet_out pkt, inout headers_t hdr, in metadata_t md,
                        in ingress_intrinsic_metadata_for_deparser_t dprsr) {
    apply {
        pkt.emit(hdr);
    }
}

Pipeline(IngressParser(), Ingress(), IngressDeparser(), NoEgressParser(), NoEgress(), NoEgressDeparser()) pipe;
Switch(pipe) main;
