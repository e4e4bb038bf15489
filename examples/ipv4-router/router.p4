// An IPv4 router: longest-prefix routes that lead to next hops, with the TTL and the header checksum checked
// and brought up to date.
#include "headers.p4"
#include "no_egress.p4"

typedef bit<12> next_hop_t;

struct headers_t {
    ethernet_h ethernet;
    ipv4_h     ipv4;
}

struct metadata_t {
    bool       has_bad_checksum;
    next_hop_t next_hop;
}

parser IngressParser(packet_in pkt, out headers_t hdr, out metadata_t md,
                     out ingress_intrinsic_metadata_t intr) {
    Checksum() ipv4_checksum;

    state start {
        pkt.extract(intr);
        pkt.advance(PORT_METADATA_SIZE);
        pkt.extract(hdr.ethernet);
        transition select(hdr.ethernet.ether_type) {
            ETHERTYPE_IPV4 : parse_ipv4;
            default        : accept;
        }
    }

    state parse_ipv4 {
        pkt.extract(hdr.ipv4);
        ipv4_checksum.add(hdr.ipv4);
        md.has_bad_checksum = ipv4_checksum.verify();
        transition accept;
    }
}

control Ingress(inout headers_t hdr, inout metadata_t md,
                in ingress_intrinsic_metadata_t intr,
                in ingress_intrinsic_metadata_from_parser_t prsr,
                inout ingress_intrinsic_metadata_for_deparser_t dprsr,
                inout ingress_intrinsic_metadata_for_tm_t tm) {
    action drop() {
        dprsr.drop_ctl = 1;
    }

    action route(next_hop_t next_hop) {
        md.next_hop = next_hop;
    }

    table routes {
        key = { hdr.ipv4.dst : lpm; }
        actions = { route; drop; }
        default_action = drop;
        size = 8192;
    }

    action forward(PortId_t port, mac_t src, mac_t dst) {
        tm.ucast_egress_port = port;
        hdr.ethernet.src = src;
        hdr.ethernet.dst = dst;
        hdr.ipv4.ttl = hdr.ipv4.ttl - 1;
    }

    table next_hops {
        key = { md.next_hop : exact; }
        actions = { forward; drop; }
        default_action = drop;
        size = 1024;
    }

    apply {
        // A header with options is left to a router with a slow path.
        if (!hdr.ipv4.isValid() || hdr.ipv4.ihl != 5 || md.has_bad_checksum || hdr.ipv4.ttl <= 1) {
            drop();
        } else {
            switch (routes.apply().action_run) {
                route : { next_hops.apply(); }
            }
        }
    }
}

control IngressDeparser(packet_out pkt, inout headers_t hdr, in metadata_t md,
                        in ingress_intrinsic_metadata_for_deparser_t dprsr) {
    Checksum() ipv4_checksum;

    apply {
        hdr.ipv4.checksum = ipv4_checksum.update({
            hdr.ipv4.version, hdr.ipv4.ihl, hdr.ipv4.tos, hdr.ipv4.length, hdr.ipv4.id, hdr.ipv4.flags,
            hdr.ipv4.fragment_offset, hdr.ipv4.ttl, hdr.ipv4.protocol, hdr.ipv4.src, hdr.ipv4.dst
        });
        pkt.emit(hdr);
    }
}

Pipeline(IngressParser(), Ingress(), IngressDeparser(), NoEgressParser(), NoEgress(), NoEgressDeparser()) pipe;
Switch(pipe) main;
