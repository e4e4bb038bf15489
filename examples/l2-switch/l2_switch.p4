// A learning bridge. It forwards by destination address, floods what it does not know, and tells the control
// plane of each source that is new or has moved.
#include "headers.p4"
#include "no_egress.p4"

const MulticastGroupId_t FLOOD_GROUP = 1;
const DigestType_t LEARN = 1;

struct headers_t {
    ethernet_h ethernet;
}

struct metadata_t {
    PortId_t port;
}

struct station_t {
    mac_t    address;
    PortId_t port;
}

parser IngressParser(packet_in pkt, out headers_t hdr, out metadata_t md,
                     out ingress_intrinsic_metadata_t intr) {
    state start {
        pkt.extract(intr);
        pkt.advance(PORT_METADATA_SIZE);
        pkt.extract(hdr.ethernet);
        md.port = intr.ingress_port;
        transition accept;
    }
}

control Ingress(inout headers_t hdr, inout metadata_t md,
                in ingress_intrinsic_metadata_t intr,
                in ingress_intrinsic_metadata_from_parser_t prsr,
                inout ingress_intrinsic_metadata_for_deparser_t dprsr,
                inout ingress_intrinsic_metadata_for_tm_t tm) {
    action learn() {
        dprsr.digest_type = LEARN;
    }

    table sources {
        key = {
            hdr.ethernet.src : exact;
            md.port          : exact;
        }
        actions = { NoAction; @defaultonly learn; }
        const default_action = learn;
        size = 16384;
    }

    action forward(PortId_t port) {
        tm.ucast_egress_port = port;
    }

    // The control plane gives each port an exclusion ID that prunes it, so no copy goes back where it came from.
    action flood() {
        tm.mcast_grp_a = FLOOD_GROUP;
        tm.level2_exclusion_id = md.port;
    }

    table destinations {
        key = { hdr.ethernet.dst : exact; }
        actions = { forward; flood; }
        const default_action = flood;
        size = 16384;
    }

    apply {
        sources.apply();
        if (destinations.apply().hit && tm.ucast_egress_port == md.port) {
            dprsr.drop_ctl = 1;
        }
    }
}

control IngressDeparser(packet_out pkt, inout headers_t hdr, in metadata_t md,
                        in ingress_intrinsic_metadata_for_deparser_t dprsr) {
    Digest<station_t>() stations;

    apply {
        if (dprsr.digest_type == LEARN) {
            stations.pack({ hdr.ethernet.src, md.port });
        }
        pkt.emit(hdr);
    }
}

Pipeline(IngressParser(), Ingress(), IngressDeparser(), NoEgressParser(), NoEgress(), NoEgressDeparser()) pipe;
Switch(pipe) main;
