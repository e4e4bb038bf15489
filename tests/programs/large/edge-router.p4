// A provider edge router that fills Tofino 1. It routes IPv4 and IPv6 in VPNs, switches MPLS, and sends VPN
// traffic into the core under labels or along an SRv6 path. It also filters, polices and counts.
// model: no, its harness cannot set a meter
#include "protocols.p4"

#define LABELS 262144
#define IPV4_HOSTS 131072
#define IPV4_PREFIXES 16384
#define IPV6_HOSTS 98304
#define IPV6_PREFIXES 4096
#define NEXT_HOPS 32768
#define IPV4_SOURCES 262144
#define IPV6_SOURCES 98304
#define HOST_PAIRS 131072
#define RULES 2048

typedef bit<16> interface_t;
typedef bit<12> vrf_t;
typedef bit<16> next_hop_t;

enum bit<8> drop_t { NONE = 0, NO_INTERFACE = 1, MALFORMED = 2, EXPIRED = 3, NO_ROUTE = 4, SPOOFED = 5,
                     FILTERED = 6, POLICED = 7 }
enum bit<8> label_op_t { NONE = 0, SWAP = 1, POP = 2 }

header mpls_h {
    bit<20> label;
    bit<3> class;
    bit<1> is_bottom;
    bit<8> ttl;
}

// A segment routing header with two segments.
header srh_h {
    bit<8> next_header;
    bit<8> length;
    bit<8> type;
    bit<8> segments_left;
    bit<8> last_entry;
    bit<8> flags;
    bit<16> tag;
    ipv6_t last;
    ipv6_t first;
}

// What ingress tells egress.
header bridge_h {
    bit<16> adjacency;
    bit<16> tunnel;
    bit<16> entropy;
    label_op_t label_op;
    bit<8> class;
    bit<8> colour;
}

struct headers_t {
    bridge_h bridge;
    ethernet_h ethernet;
    vlan_h outer_tag;
    vlan_h inner_tag;
    mpls_h transport;
    mpls_h service;
    mpls_h[3] mpls;
    ipv6_h tunnel;
    srh_h srh;
    ipv4_h ipv4;
    ipv6_h ipv6;
    ports_h ports;
    tcp_h tcp;
}

struct meta_t {
    interface_t interface;
    interface_t source_interface;
    vrf_t vrf;
    bit<16> filter;
    bit<16> policer;
    bit<16> tag;
    next_hop_t next_hop;
    bit<16> source_class;
    bit<16> src_port;
    bit<16> dst_port;
    bit<8> src_range;
    bit<8> dst_range;
    bit<8> tcp_flags;
    bit<8> dscp;
    bit<32> hash;
    bit<16> path_group;
    bit<16> payload_length;
    bit<16> payload_type;
    bit<8> payload_protocol;
    bool checks_source;
    bool is_routed;
    bool is_denied;
    bool has_bad_checksum;
    drop_t drop;
}

parser Frame(packet_in pkt, inout headers_t hdr, out bit<16> type) {
    state start {
        pkt.extract(hdr.ethernet);
        transition select(hdr.ethernet.type) {
            ETHER_VLAN: outer_tag;
            ETHER_QINQ: outer_tag;
            default: untagged;
        }
    }
    state untagged {
        type = hdr.ethernet.type;
        transition accept;
    }
    state outer_tag {
        pkt.extract(hdr.outer_tag);
        transition select(hdr.outer_tag.type) {
            ETHER_VLAN: inner_tag;
            default: one_tag;
        }
    }
    state one_tag {
        type = hdr.outer_tag.type;
        transition accept;
    }
    state inner_tag {
        pkt.extract(hdr.inner_tag);
        type = hdr.inner_tag.type;
        transition accept;
    }
}

// The states that both gresses have, from the labels to the choice of an IP version.
#define LABEL_STATES                                                                                         \
    state payload {                                                                                          \
        transition select(md.payload_type) { ETHER_MPLS: label; ETHER_IPV4: ipv4; ETHER_IPV6: ipv6; default: accept; } \
    }                                                                                                        \
    state label {                                                                                            \
        pkt.extract(hdr.mpls.next);                                                                          \
        transition select(hdr.mpls.last.is_bottom) { 0: label; 1: under_labels; }                            \
    }                                                                                                        \
    state under_labels {                                                                                     \
        transition select(pkt.lookahead<bit<4>>()) { 4: ipv4; 6: ipv6; default: accept; }                    \
    }

INGRESS_PARSER {
    Checksum() ipv4_sum;
    state start {
        SKIP_INTRINSICS;
        Frame.apply(pkt, hdr, md.payload_type);
        transition payload;
    }
    LABEL_STATES
    state ipv4 {
        pkt.extract(hdr.ipv4);
        ipv4_sum.add(hdr.ipv4);
        md.has_bad_checksum = ipv4_sum.verify();
        transition select(hdr.ipv4.ihl, hdr.ipv4.offset, hdr.ipv4.protocol) {
            (5, 0, IP_TCP): tcp;
            (5, 0, IP_UDP): udp;
            default: accept;
        }
    }
    state ipv6 {
        pkt.extract(hdr.ipv6);
        transition select(hdr.ipv6.next_header) {
            IP_TCP: tcp;
            IP_UDP: udp;
            default: accept;
        }
    }
    state tcp {
        pkt.extract(hdr.ports);
        pkt.extract(hdr.tcp);
        md.src_port = hdr.ports.src;
        md.dst_port = hdr.ports.dst;
        md.tcp_flags = hdr.tcp.flags;
        transition accept;
    }
    state udp {
        pkt.extract(hdr.ports);
        md.src_port = hdr.ports.src;
        md.dst_port = hdr.ports.dst;
        transition accept;
    }
}

// Finds the packet's interface and VRF, and checks that it is well formed and addressed to the router.
control Admit(inout headers_t hdr, inout meta_t md, in PortId_t port) {
    DirectCounter<bit<64>>(CounterType_t.PACKETS_AND_BYTES) received;

    action attach(interface_t interface, vrf_t vrf, bit<16> filter, bit<16> policer, bool checks_source) {
        md.interface = interface;
        md.vrf = vrf;
        md.filter = filter;
        md.policer = policer;
        md.checks_source = checks_source;
        received.count();
    }
    action no_interface() {
        md.drop = drop_t.NO_INTERFACE;
        received.count();
    }
    table interfaces {
        key = {
            port : exact @name("port");
            hdr.outer_tag.isValid() : exact @name("tagged");
            md.tag : exact @name("tag");
        }
        actions = { attach; no_interface; }
        const default_action = no_interface;
        counters = received;
        size = 16384;
    }

    action route() { md.is_routed = true; }
    table router_macs {
        key = { hdr.ethernet.dst : ternary @name("mac"); }
        actions = { route; NoAction; }
        size = 512;
    }

    action refuse(drop_t reason) { md.drop = reason; }
    table sanity {
        key = {
            md.has_bad_checksum : ternary;
            hdr.ipv4.isValid() : ternary;
            hdr.ipv4.ttl : ternary;
            hdr.ipv4.src[31:24] : ternary;
            hdr.ipv6.isValid() : ternary;
            hdr.ipv6.hop_limit : ternary;
            hdr.mpls[0].isValid() : ternary;
            hdr.mpls[0].ttl : ternary;
        }
        actions = { refuse; NoAction; }
        const entries = {
            (true, true, _, _, _, _, _, _) : refuse(drop_t.MALFORMED);
            (_, true, _, 127, _, _, _, _) : refuse(drop_t.MALFORMED);
            (_, true, _, 0xe0 &&& 0xf0, _, _, _, _) : refuse(drop_t.MALFORMED);
            (_, _, _, _, _, _, true, 0 &&& 0xfe) : refuse(drop_t.EXPIRED);
            (_, true, 0 &&& 0xfe, _, _, _, _, _) : refuse(drop_t.EXPIRED);
            (_, _, _, _, true, 0 &&& 0xfe, _, _) : refuse(drop_t.EXPIRED);
        }
    }

    apply {
        if (hdr.outer_tag.isValid())
            md.tag = (bit<16>)hdr.outer_tag.id;
        router_macs.apply();
        if (interfaces.apply().hit)
            sanity.apply();
    }
}

// Looks up the top label, and then the destination if that leaves an IP packet.
control Route(inout headers_t hdr, inout meta_t md) {
    action to_next_hop(next_hop_t next_hop) { md.next_hop = next_hop; }
    action to_group(next_hop_t group) { md.path_group = group; }

    action swap_label(next_hop_t next_hop) {
        md.next_hop = next_hop;
        hdr.bridge.label_op = label_op_t.SWAP;
    }
    action end_vpn(vrf_t vrf) {
        md.vrf = vrf;
        hdr.bridge.label_op = label_op_t.POP;
    }
    table labels {
        key = { hdr.mpls[0].label : exact @name("label"); }
        actions = { swap_label; end_vpn; NoAction; }
        size = LABELS;
    }

    table ipv4_hosts {
        key = { md.vrf : exact @name("vrf"); hdr.ipv4.dst : exact @name("dst"); }
        actions = { to_next_hop; NoAction; }
        size = IPV4_HOSTS;
    }
    table ipv4_prefixes {
        key = { md.vrf : exact @name("vrf"); hdr.ipv4.dst : lpm @name("dst"); }
        actions = { to_next_hop; to_group; NoAction; }
        size = IPV4_PREFIXES;
    }
    table ipv6_hosts {
        key = { md.vrf : exact @name("vrf"); hdr.ipv6.dst : exact @name("dst"); }
        actions = { to_next_hop; NoAction; }
        size = IPV6_HOSTS;
    }
    table ipv6_prefixes {
        key = { md.vrf : exact @name("vrf"); hdr.ipv6.dst[127:64] : lpm @name("dst"); }
        actions = { to_next_hop; to_group; NoAction; }
        size = IPV6_PREFIXES;
    }

    apply {
        if (hdr.mpls[0].isValid())
            labels.apply();
        if (!hdr.mpls[0].isValid() || hdr.bridge.label_op == label_op_t.POP) {
            if (hdr.ipv4.isValid()) {
                if (ipv4_hosts.apply().miss)
                    ipv4_prefixes.apply();
            } else if (hdr.ipv6.isValid()) {
                if (ipv6_hosts.apply().miss)
                    ipv6_prefixes.apply();
            }
        }
    }
}

// Checks the source address against the interface, and applies the interface's access list.
control Filter(inout headers_t hdr, inout meta_t md) {
    DirectCounter<bit<32>>(CounterType_t.PACKETS) ipv4_matches;
    DirectCounter<bit<32>>(CounterType_t.PACKETS) ipv6_matches;

    action known_source(interface_t interface, bit<16> class) {
        md.source_interface = interface;
        md.source_class = class;
    }
    table ipv4_sources {
        key = { hdr.ipv4.src : exact @name("src"); }
        actions = { known_source; NoAction; }
        size = IPV4_SOURCES;
    }
    table ipv6_sources {
        key = { hdr.ipv6.src[127:64] : exact @name("src"); }
        actions = { known_source; NoAction; }
        size = IPV6_SOURCES;
    }

    action set_src_range(bit<8> ranges) { md.src_range = ranges; }
    action set_dst_range(bit<8> ranges) { md.dst_range = ranges; }
    table src_ranges {
        key = { md.src_port : range @name("port"); }
        actions = { set_src_range; NoAction; }
        size = 128;
    }
    table dst_ranges {
        key = { md.dst_port : range @name("port"); }
        actions = { set_dst_range; NoAction; }
        size = 128;
    }

    action judge_ipv4(bool denies) { md.is_denied = denies; ipv4_matches.count(); }
    action judge_ipv6(bool denies) { md.is_denied = denies; ipv6_matches.count(); }
#define RULE_KEYS                                                                                            \
    md.filter : exact @name("filter");                                                                       \
    md.source_class : ternary @name("class");                                                                \
    md.dst_port : ternary @name("dst_port");                                                                 \
    md.src_range : ternary @name("src_range");                                                               \
    md.dst_range : ternary @name("dst_range");                                                               \
    md.tcp_flags : ternary @name("flags");
    table ipv4_rules {
        key = {
            RULE_KEYS
            hdr.ipv4.src : ternary @name("src");
            hdr.ipv4.dst : ternary @name("dst");
            hdr.ipv4.protocol : ternary @name("protocol");
        }
        actions = { judge_ipv4; }
        default_action = judge_ipv4(false);
        counters = ipv4_matches;
        size = 3 * RULES;
    }
    table ipv6_rules {
        key = {
            RULE_KEYS
            hdr.ipv6.src : ternary @name("src");
            hdr.ipv6.dst : ternary @name("dst");
            hdr.ipv6.next_header : ternary @name("protocol");
        }
        actions = { judge_ipv6; }
        default_action = judge_ipv6(false);
        counters = ipv6_matches;
        size = RULES;
    }

    apply {
        src_ranges.apply();
        dst_ranges.apply();
        if (hdr.ipv4.isValid()) {
            ipv4_sources.apply();
            ipv4_rules.apply();
        } else if (hdr.ipv6.isValid()) {
            ipv6_sources.apply();
            ipv6_rules.apply();
        }
    }
}

// Chooses the class and the queue, and meters the interface.
control Classify(inout headers_t hdr, inout meta_t md, inout ingress_intrinsic_metadata_for_tm_t tm) {
    Meter<bit<16>>(8192, MeterType_t.BYTES) policers;

    action set_class(bit<8> class, QueueId_t queue) {
        hdr.bridge.class = class;
        tm.qid = queue;
    }
    table classes {
        key = { md.interface : ternary @name("interface"); md.dscp : ternary @name("dscp"); }
        actions = { set_class; NoAction; }
        size = 2048;
    }

    apply {
        if (hdr.mpls[0].isValid())
            md.dscp = (bit<8>)hdr.mpls[0].class << 3;
        else if (hdr.ipv4.isValid())
            md.dscp = (bit<8>)hdr.ipv4.dscp;
        else if (hdr.ipv6.isValid())
            md.dscp = (bit<8>)hdr.ipv6.dscp;
        classes.apply();
        hdr.bridge.colour = policers.execute(md.policer);
    }
}

INGRESS {
    Hash<bit<32>>(HashAlgorithm_t.CRC32) ipv4_hash;
    Hash<bit<32>>(HashAlgorithm_t.CRC32) ipv6_hash;
    Hash<bit<16>>(HashAlgorithm_t.CRC16) member_hash;
    ActionProfile(16384) paths;
    ActionSelector(paths, member_hash, SelectorMode_t.FAIR, 64, 1024) path_groups;
    Counter<bit<64>, drop_t>(256, CounterType_t.PACKETS) drops;

    action take_path(next_hop_t next_hop) { md.next_hop = next_hop; }
    table multipath {
        key = { md.path_group : exact @name("group"); md.hash : selector; }
        actions = { take_path; }
        implementation = path_groups;
        size = 1024;
    }

    action send(PortId_t port, bit<16> adjacency, bit<16> tunnel) {
        tm.ucast_egress_port = port;
        hdr.bridge.adjacency = adjacency;
        hdr.bridge.tunnel = tunnel;
    }
    table next_hops {
        key = { md.next_hop : exact @name("next_hop"); }
        actions = { send; NoAction; }
        size = NEXT_HOPS;
    }

    apply {
        hdr.bridge.setValid();
        hdr.bridge = { 0, 0, 0, label_op_t.NONE, 0, 0 };
        if (hdr.ipv4.isValid())
            md.hash = ipv4_hash.get({ hdr.ipv4.src, hdr.ipv4.dst, hdr.ipv4.protocol, md.src_port, md.dst_port });
        else if (hdr.ipv6.isValid())
            md.hash = ipv6_hash.get({ hdr.ipv6.src, hdr.ipv6.dst, md.src_port, md.dst_port });
        hdr.bridge.entropy = md.hash[31:16];
        Admit.apply(hdr, md, intr.ingress_port);
        Filter.apply(hdr, md);
        Classify.apply(hdr, md, tm);
        if (md.is_routed)
            Route.apply(hdr, md);
        if (md.path_group != 0)
            multipath.apply();
        next_hops.apply();

        if (md.drop == drop_t.NONE) {
            if (md.checks_source && md.source_interface != md.interface)
                md.drop = drop_t.SPOOFED;
            else if (md.is_denied)
                md.drop = drop_t.FILTERED;
            else if (hdr.bridge.colour == (bit<8>)MeterColor_t.RED)
                md.drop = drop_t.POLICED;
            else if (md.next_hop == 0)
                md.drop = drop_t.NO_ROUTE;
        }
        if (md.drop != drop_t.NONE) {
            drops.count(md.drop);
            dprsr.drop_ctl = 1;
        }
    }
}

PLAIN_INGRESS_DEPARSER

EGRESS_PARSER {
    state start {
        pkt.extract(intr);
        pkt.extract(hdr.bridge);
        Frame.apply(pkt, hdr, md.payload_type);
        transition payload;
    }
    LABEL_STATES
    state ipv4 {
        pkt.extract(hdr.ipv4);
        transition accept;
    }
    state ipv6 {
        pkt.extract(hdr.ipv6);
        transition accept;
    }
}

// Swaps or pops the top label, or puts an IP packet into its tunnel.
control Encapsulate(inout headers_t hdr, inout meta_t md) {
    action relabel(bit<20> label) {
        hdr.mpls[0].label = label;
        hdr.mpls[0].ttl = hdr.mpls[0].ttl - 1;
    }
    action push_labels(bit<20> transport, bit<20> service) {
        hdr.transport = { transport, hdr.bridge.class[2:0], 0, 255 };
        hdr.service = { service, hdr.bridge.class[2:0], 1, 255 };
        md.payload_type = ETHER_MPLS;
    }
    table label_paths {
        key = { hdr.bridge.tunnel : exact @name("tunnel"); }
        actions = { relabel; push_labels; NoAction; }
        size = 32768;
    }

    action push_segments(ipv6_t src, ipv6_t first, ipv6_t last) {
        hdr.tunnel = { 6, 0, 0, (bit<20>)hdr.bridge.entropy, md.payload_length + 40, IP_ROUTING, 64, src, first };
        hdr.srh = { md.payload_protocol, 4, 4, 1, 1, 0, 0, last, first };
        md.payload_type = ETHER_IPV6;
    }
    table segment_paths {
        key = { hdr.bridge.tunnel : exact @name("tunnel"); }
        actions = { push_segments; NoAction; }
        size = 4096;
    }

    apply {
        if (hdr.bridge.label_op == label_op_t.POP)
            hdr.mpls[0].setInvalid();
        if (hdr.bridge.label_op != label_op_t.SWAP) {
            if (hdr.ipv4.isValid()) {
                hdr.ipv4.ttl = hdr.ipv4.ttl - 1;
                md.payload_length = hdr.ipv4.length;
                md.payload_type = ETHER_IPV4;
                md.payload_protocol = IP_IPV4;
            } else if (hdr.ipv6.isValid()) {
                hdr.ipv6.hop_limit = hdr.ipv6.hop_limit - 1;
                md.payload_length = hdr.ipv6.length + 40;
                md.payload_type = ETHER_IPV6;
                md.payload_protocol = IP_IPV6;
            }
        }
        if (label_paths.apply().miss)
            segment_paths.apply();
    }
}

EGRESS {
    Counter<bit<64>, bit<16>>(32768, CounterType_t.PACKETS_AND_BYTES) sent;

    action remark_ipv4(bit<6> dscp) { hdr.ipv4.dscp = dscp; }
    action remark_ipv6(bit<6> dscp) { hdr.ipv6.dscp = dscp; }
    table markings {
        key = {
            hdr.bridge.class : exact @name("class");
            hdr.bridge.colour : exact @name("colour");
            hdr.ipv4.isValid() : exact @name("ipv4");
            hdr.ipv6.isValid() : exact @name("ipv6");
        }
        actions = { remark_ipv4; remark_ipv6; NoAction; }
        size = 1024;
    }

    action deny() { dprsr.drop_ctl = 1; }
    table ipv4_output_rules {
        key = {
            intr.egress_port : ternary @name("port");
            hdr.ipv4.src : ternary @name("src");
            hdr.ipv4.dst : ternary @name("dst");
            hdr.ipv4.protocol : ternary @name("protocol");
        }
        actions = { deny; NoAction; }
        size = 2 * RULES;
    }
    table ipv6_output_rules {
        key = {
            intr.egress_port : ternary @name("port");
            hdr.ipv6.src : ternary @name("src");
            hdr.ipv6.dst : ternary @name("dst");
            hdr.ipv6.next_header : ternary @name("protocol");
        }
        actions = { deny; NoAction; }
        size = RULES;
    }

    // Accounts for the traffic between chosen pairs of hosts.
    DirectCounter<bit<32>>(CounterType_t.PACKETS) pair_packets;
    action account() { pair_packets.count(); }
    table host_pairs {
        key = { hdr.ipv4.src : exact @name("src"); hdr.ipv4.dst : exact @name("dst"); }
        actions = { account; @defaultonly NoAction; }
        const default_action = NoAction;
        counters = pair_packets;
        size = HOST_PAIRS;
    }

    action untagged(mac_t dst, mac_t src) {
        hdr.ethernet = { dst, src, md.payload_type };
        hdr.outer_tag.setInvalid();
        hdr.inner_tag.setInvalid();
    }
    action tagged(mac_t dst, mac_t src, bit<12> id) {
        hdr.ethernet = { dst, src, ETHER_VLAN };
        hdr.outer_tag = { hdr.bridge.class[2:0], 0, id, md.payload_type };
        hdr.inner_tag.setInvalid();
    }
    table adjacencies {
        key = { hdr.bridge.adjacency : exact @name("adjacency"); }
        actions = { untagged; tagged; deny; }
        const default_action = deny;
        size = NEXT_HOPS;
    }

    apply {
        if (hdr.ipv4.isValid())
            ipv4_output_rules.apply();
        else if (hdr.ipv6.isValid())
            ipv6_output_rules.apply();
        markings.apply();
        Encapsulate.apply(hdr, md);
        adjacencies.apply();
        sent.count(hdr.bridge.adjacency);
        if (hdr.ipv4.isValid())
            host_pairs.apply();
        hdr.bridge.setInvalid();
    }
}

EGRESS_DEPARSER {
    Checksum() ipv4_sum;
    apply {
        hdr.ipv4.checksum = ipv4_sum.update(IPV4_WITHOUT_CHECKSUM(hdr.ipv4));
        pkt.emit(hdr);
    }
}

MAIN
