// flags: --target tofino2
// A mobile network's gateway that fills Tofino 2. It ends the GTP-U tunnels of subscribers, classifies, meters
// and counts their traffic, translates their addresses, and limits senders that a sketch finds too busy.
// Packets for a subscriber go into its tunnel, and may collect a record of telemetry there.
// model: no, its harness cannot set a meter
#include "protocols.p4"

#define SESSIONS 32768
#define TRANSLATIONS 262144
#define BLOCKED_HOSTS 262144
#define RECORDED_FLOWS 131072
#define RULES 4096
#define SKETCH_WIDTH 65536

const bit<16> GTP_PORT = 2152;
const bit<16> ETHER_TELEMETRY = 0x88b5;
const bit<8> TCP_SYN = 2;

typedef bit<16> session_t;

enum bit<8> drop_t { NONE = 0, NO_SESSION = 1, SPOOFED = 2, FILTERED = 3, FLOODING = 4, OVER_QUOTA = 5,
                     POLICED = 6, NO_ROUTE = 7 }

// GTP-U, with the extension that names a QoS flow.
header gtp_h {
    bit<8> flags;
    bit<8> type;
    bit<16> length;
    bit<32> teid;
    bit<24> sequence;
    bit<8> extension;
    bit<8> extension_length;
    bit<8> direction;
    bit<8> flow;
    bit<8> next_extension;
}

// A record of telemetry.
header hop_h {
    bit<32> switch_id;
    bit<16> in_port;
    bit<16> out_port;
    bit<32> arrival;
    bit<32> queue_depth;
    bit<32> sequence;
    bit<16> session;
    bit<16> type;
}

// What ingress tells egress.
header bridge_h {
    bit<32> teid;
    ipv6_t base_station;
    bit<32> arrival;
    bit<16> in_port;
    bit<16> neighbour;
    session_t session;
    bit<8> flow;
    bit<8> tunnel_kind;
}

struct headers_t {
    bridge_h bridge;
    ethernet_h ethernet;
    vlan_h vlan;
    hop_h hop;
    ipv4_h outer_ipv4;
    ipv6_h outer_ipv6;
    ports_h outer_ports;
    udp_h outer_udp;
    gtp_h gtp;
    ipv4_h ipv4;
    ipv6_h ipv6;
    ports_h ports;
    tcp_h tcp;
    udp_h udp;
}

// The addresses of either IP version, with those of IPv4 in the low bits.
struct flow_t {
    ipv6_t subscriber;
    ipv6_t remote;
    bit<16> subscriber_port;
    bit<16> remote_port;
    bit<8> protocol;
    bit<8> tcp_flags;
}

struct meta_t {
    flow_t flow;
    bool is_uplink;
    bool is_denied;
    bool is_blocked;
    bool is_over_quota;
    bool has_changed_tcp;
    bit<16> slice;
    bit<16> plan;
    bit<16> application;
    bit<16> remote_class;
    bit<8> port_class;
    bit<16> rate_index;
    bit<8> session_colour;
    bit<8> application_colour;
    bit<32> owner;
    bit<32> length;
    bit<32> count_a;
    bit<32> count_b;
    bit<32> count_c;
    bit<32> estimate;
    bit<16> vrf;
    bit<16> next_hop;
    bit<16> rest_of_sum;
    bit<16> payload_length;
    bit<16> payload_type;
    bit<32> switch_id;
    drop_t drop;
}

INGRESS_PARSER {
    Checksum() tcp_sum;
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.ethernet);
        transition select(hdr.ethernet.type) {
            ETHER_VLAN: vlan;
            ETHER_IPV4: ipv4;
            ETHER_IPV6: ipv6;
            default: accept;
        }
    }
    // The radio network is the one that is tagged, and all its packets are in tunnels.
    state vlan {
        pkt.extract(hdr.vlan);
        transition select(hdr.vlan.type) {
            ETHER_IPV4: outer_ipv4;
            ETHER_IPV6: outer_ipv6;
            default: accept;
        }
    }
    state outer_ipv4 {
        pkt.extract(hdr.outer_ipv4);
        transition select(hdr.outer_ipv4.protocol) { IP_UDP: outer_udp; default: accept; }
    }
    state outer_ipv6 {
        pkt.extract(hdr.outer_ipv6);
        transition select(hdr.outer_ipv6.next_header) { IP_UDP: outer_udp; default: accept; }
    }
    state outer_udp {
        pkt.extract(hdr.outer_ports);
        pkt.extract(hdr.outer_udp);
        transition select(hdr.outer_ports.dst) { GTP_PORT: gtp; default: accept; }
    }
    state gtp {
        pkt.extract(hdr.gtp);
        transition select(pkt.lookahead<bit<4>>()) { 4: ipv4; 6: ipv6; default: accept; }
    }
    state ipv4 {
        pkt.extract(hdr.ipv4);
        tcp_sum.subtract({ hdr.ipv4.src, hdr.ipv4.dst });
        transition select(hdr.ipv4.protocol) { IP_TCP: tcp; IP_UDP: udp; default: accept; }
    }
    state ipv6 {
        pkt.extract(hdr.ipv6);
        transition select(hdr.ipv6.next_header) { IP_TCP: tcp; IP_UDP: udp; default: accept; }
    }
    state tcp {
        pkt.extract(hdr.ports);
        pkt.extract(hdr.tcp);
        tcp_sum.subtract({ hdr.ports.src, hdr.ports.dst, hdr.tcp.checksum });
        tcp_sum.subtract_all_and_deposit(md.rest_of_sum);
        md.flow.tcp_flags = hdr.tcp.flags;
        transition accept;
    }
    state udp {
        pkt.extract(hdr.ports);
        pkt.extract(hdr.udp);
        transition accept;
    }
}

// Translates between subscribers' private IPv4 addresses and public ones.
control Translate(inout headers_t hdr, inout meta_t md)(bool outwards) {
    action rewrite(ipv4_t address, bit<16> port) {
        if (outwards) {
            hdr.ipv4.src = address;
            hdr.ports.src = port;
        } else {
            hdr.ipv4.dst = address;
            hdr.ports.dst = port;
        }
    }
    table bindings {
        key = {
            (outwards ? hdr.ipv4.src : hdr.ipv4.dst) : exact @name("address");
            (outwards ? hdr.ports.src : hdr.ports.dst) : exact @name("port");
            hdr.ipv4.protocol : exact @name("protocol");
        }
        actions = { rewrite; NoAction; }
        size = TRANSLATIONS;
    }
    apply {
        if (hdr.ipv4.isValid() && hdr.ports.isValid()) {
            if (bindings.apply().hit) {
                if (hdr.tcp.isValid())
                    md.has_changed_tcp = true;
                else
                    hdr.udp.checksum = 0;
            }
        }
    }
}

// Fills in md.flow, so that later tables need not know the direction or the IP version.
control Orient(inout headers_t hdr, inout meta_t md) {
    apply {
        if (hdr.ipv4.isValid()) {
            md.flow.protocol = hdr.ipv4.protocol;
            md.length = (bit<32>)hdr.ipv4.length;
            if (md.is_uplink) {
                md.flow.subscriber[31:0] = hdr.ipv4.src;
                md.flow.remote[31:0] = hdr.ipv4.dst;
            } else {
                md.flow.subscriber[31:0] = hdr.ipv4.dst;
                md.flow.remote[31:0] = hdr.ipv4.src;
            }
        } else if (hdr.ipv6.isValid()) {
            md.flow.protocol = hdr.ipv6.next_header;
            md.length = (bit<32>)hdr.ipv6.length;
            if (md.is_uplink) {
                md.flow.subscriber = hdr.ipv6.src;
                md.flow.remote = hdr.ipv6.dst;
            } else {
                md.flow.subscriber = hdr.ipv6.dst;
                md.flow.remote = hdr.ipv6.src;
            }
        }
        if (hdr.ports.isValid()) {
            md.flow.subscriber_port = md.is_uplink ? hdr.ports.src : hdr.ports.dst;
            md.flow.remote_port = md.is_uplink ? hdr.ports.dst : hdr.ports.src;
        }
    }
}

// Finds the subscriber's session, from the tunnel or from the address.
control FindSession(inout headers_t hdr, inout meta_t md) {
    action no_session() { md.drop = drop_t.NO_SESSION; }
    action from_tunnel(session_t session, bit<32> owner) {
        hdr.bridge.session = session;
        md.owner = owner;
    }
    table tunnels {
        key = { hdr.gtp.teid : exact @name("teid"); }
        actions = { from_tunnel; no_session; }
        const default_action = no_session;
        size = SESSIONS;
    }

    action to_subscriber(session_t session) { hdr.bridge.session = session; }
    table subscribers {
        key = {
            md.flow.subscriber[127:64] : exact @name("prefix");
            md.flow.subscriber[31:0] : exact @name("address");
        }
        actions = { to_subscriber; no_session; }
        const default_action = no_session;
        size = SESSIONS;
    }

    action subscribe(bit<16> plan, bit<16> vrf) {
        md.plan = plan;
        md.vrf = vrf;
    }
    table sessions {
        key = { hdr.bridge.session : exact @name("session"); }
        actions = { subscribe; NoAction; }
        size = SESSIONS;
    }

    apply {
        if (!md.is_uplink) {
            subscribers.apply();
        } else if (tunnels.apply().hit) {
            if (md.owner != md.flow.subscriber[31:0])
                md.drop = drop_t.SPOOFED;
        }
        sessions.apply();
    }
}

// Names the application, and applies the rules that the subscriber's plan has for it.
control Classify(inout headers_t hdr, inout meta_t md) {
    DirectCounter<bit<64>>(CounterType_t.PACKETS_AND_BYTES) matches;

    action set_remote_class(bit<16> class) { md.remote_class = class; }
    table networks {
        key = { md.flow.remote : lpm @name("remote"); }
        actions = { set_remote_class; NoAction; }
        size = 2 * RULES;
    }

    action set_port_class(bit<8> class) { md.port_class = class; }
    table services {
        key = { md.flow.protocol : exact @name("protocol"); md.flow.remote_port : range @name("port"); }
        actions = { set_port_class; NoAction; }
        size = 1024;
    }

    action set_application(bit<16> application) { md.application = application; }
    table applications {
        key = {
            md.slice : ternary @name("slice");
            md.remote_class : ternary @name("class");
            md.port_class : ternary @name("service");
        }
        actions = { set_application; NoAction; }
        size = 4 * RULES;
    }

    action block() { md.is_blocked = true; }
    table blocked_hosts {
        key = { md.flow.remote : exact @name("remote"); }
        actions = { block; NoAction; }
        size = BLOCKED_HOSTS;
    }

    action allow(bit<8> flow, bit<16> rate_index) {
        hdr.bridge.flow = flow;
        md.rate_index = rate_index;
        matches.count();
    }
    action deny() {
        md.is_denied = true;
        matches.count();
    }
    table policies {
        key = {
            md.plan : ternary @name("plan");
            md.application : ternary @name("application");
            md.is_uplink : ternary @name("uplink");
            md.flow.subscriber : ternary @name("subscriber");
            md.flow.subscriber_port : ternary @name("port");
            md.flow.tcp_flags : ternary @name("flags");
        }
        actions = { allow; deny; }
        default_action = allow(9, 0);
        counters = matches;
        size = 2 * RULES;
    }

    apply {
        networks.apply();
        services.apply();
        applications.apply();
        policies.apply();
        blocked_hosts.apply();
    }
}

// One row of a count-min sketch of remote addresses.
control SketchRow(in ipv6_t address, out bit<32> count)(bit<32> coefficients) {
    CRCPolynomial<bit<32>>(coefficients, true, false, false, 0xffffffff, 0xffffffff) polynomial;
    Hash<bit<16>>(HashAlgorithm_t.CUSTOM, polynomial) hash;
    Register<bit<32>, bit<16>>(SKETCH_WIDTH) cells;
    RegisterAction<bit<32>, bit<16>, bit<32>>(cells) increment = {
        void apply(inout bit<32> cell, out bit<32> result) {
            cell = cell |+| 1;
            result = cell;
        }
    };
    apply { count = increment.execute(hash.get({ address })); }
}

// Refuses new connections from a remote address that has opened too many.
control LimitOpenings(inout meta_t md) {
    SketchRow(0x04c11db7) row_a;
    SketchRow(0x1edc6f41) row_b;
    SketchRow(0x741b8cd7) row_c;

    action refuse() { md.drop = drop_t.FLOODING; }
    table limits {
        key = { md.plan : exact @name("plan"); md.estimate[15:0] : range @name("count"); }
        actions = { refuse; NoAction; }
        size = 512;
    }

    apply {
        row_a.apply(md.flow.remote, md.count_a);
        row_b.apply(md.flow.remote, md.count_b);
        row_c.apply(md.flow.remote, md.count_c);
        md.estimate = min(min(md.count_a, md.count_b), min(md.count_c, 0xffff));
        limits.apply();
    }
}

// Meters the application and then the session, and takes what passes from the session's credit.
control Charge(inout headers_t hdr, inout meta_t md) {
    Meter<bit<16>>(16384, MeterType_t.BYTES) application_rates;
    Meter<session_t>(SESSIONS / 4, MeterType_t.BYTES) session_rates;
    Counter<bit<64>, session_t>(SESSIONS, CounterType_t.PACKETS_AND_BYTES) usage;
    Register<bit<32>, session_t>(SESSIONS, 0x7fffffff) credit;
    RegisterAction<bit<32>, session_t, bool>(credit) spend = {
        void apply(inout bit<32> left, out bool is_refused) {
            is_refused = left < md.length;
            if (!is_refused)
                left = left - md.length;
        }
    };

    apply {
        md.application_colour = application_rates.execute(md.rate_index);
        if (md.application_colour != (bit<8>)MeterColor_t.RED)
            md.session_colour = session_rates.execute(hdr.bridge.session >> 2);
        if (md.application_colour == (bit<8>)MeterColor_t.RED || md.session_colour == (bit<8>)MeterColor_t.RED) {
            md.drop = drop_t.POLICED;
        } else {
            md.is_over_quota = spend.execute(hdr.bridge.session);
            if (md.is_over_quota)
                md.drop = drop_t.OVER_QUOTA;
            else
                usage.count(hdr.bridge.session);
        }
    }
}

// Routes a subscriber's packet outwards, or finds the tunnel for one that comes in.
control Forward(inout headers_t hdr, inout meta_t md, inout ingress_intrinsic_metadata_for_tm_t tm) {
    action to_next_hop(bit<16> next_hop) { md.next_hop = next_hop; }
    table ipv4_routes {
        key = { md.vrf : exact @name("vrf"); md.flow.remote[31:0] : lpm @name("dst"); }
        actions = { to_next_hop; NoAction; }
        size = 4 * RULES;
    }
    table ipv6_routes {
        key = { md.vrf : exact @name("vrf"); md.flow.remote[127:64] : lpm @name("dst"); }
        actions = { to_next_hop; NoAction; }
        size = 2 * RULES;
    }

    action into_tunnel(bit<32> teid, bit<16> station) {
        hdr.bridge.teid = teid;
        md.next_hop = station;
    }
    table bearers {
        key = { hdr.bridge.session : exact @name("session"); }
        actions = { into_tunnel; NoAction; }
        size = SESSIONS;
    }

    action to_router(PortId_t port, bit<16> neighbour) {
        tm.ucast_egress_port = port;
        hdr.bridge.neighbour = neighbour;
    }
    action to_station(PortId_t port, bit<16> neighbour, bit<8> ip_version, ipv6_t address) {
        to_router(port, neighbour);
        hdr.bridge.tunnel_kind = ip_version;
        hdr.bridge.base_station = address;
    }
    table next_hops {
        key = { md.next_hop : exact @name("next_hop"); }
        actions = { to_router; to_station; NoAction; }
        size = 16384;
    }

    apply {
        if (!md.is_uplink)
            bearers.apply();
        else if (hdr.ipv4.isValid())
            ipv4_routes.apply();
        else
            ipv6_routes.apply();
        next_hops.apply();
    }
}

INGRESS {
    Translate(true) outbound;
    Translate(false) inbound;
    Counter<bit<64>, drop_t>(256, CounterType_t.PACKETS) drops;

    action end_tunnel(bit<16> slice) {
        md.slice = slice;
        md.is_uplink = true;
        hdr.vlan.setInvalid();
        hdr.outer_ipv4.setInvalid();
        hdr.outer_ipv6.setInvalid();
        hdr.outer_ports.setInvalid();
        hdr.outer_udp.setInvalid();
    }
    action foreign_tunnel() { md.drop = drop_t.NO_SESSION; }
    table ipv4_endpoints {
        key = { hdr.outer_ipv4.src : ternary @name("src"); hdr.outer_ipv4.dst : exact @name("dst"); }
        actions = { end_tunnel; foreign_tunnel; }
        const default_action = foreign_tunnel;
        size = 1024;
    }
    table ipv6_endpoints {
        key = { hdr.outer_ipv6.src : ternary @name("src"); hdr.outer_ipv6.dst : exact @name("dst"); }
        actions = { end_tunnel; foreign_tunnel; }
        const default_action = foreign_tunnel;
        size = 1024;
    }

    apply {
        hdr.bridge = { 0, 0, intr.ingress_mac_tstamp[31:0], (bit<16>)intr.ingress_port, 0, 0, 0, 0 };
        if (!hdr.gtp.isValid())
            inbound.apply(hdr, md);
        else if (hdr.outer_ipv4.isValid())
            ipv4_endpoints.apply();
        else
            ipv6_endpoints.apply();
        Orient.apply(hdr, md);
        FindSession.apply(hdr, md);
        Classify.apply(hdr, md);
        if (md.is_uplink)
            outbound.apply(hdr, md);
        else if (md.flow.tcp_flags == TCP_SYN)
            LimitOpenings.apply(md);
        Forward.apply(hdr, md, tm);

        if (md.drop == drop_t.NONE) {
            if (md.is_denied || md.is_blocked)
                md.drop = drop_t.FILTERED;
            else if (md.next_hop == 0)
                md.drop = drop_t.NO_ROUTE;
            else
                Charge.apply(hdr, md);
        }
        if (md.drop != drop_t.NONE) {
            drops.count(md.drop);
            dprsr.drop_ctl = 1;
        }
        hdr.gtp.setInvalid();
        if (hdr.ipv4.isValid())
            hdr.ethernet.type = ETHER_IPV4;
        else
            hdr.ethernet.type = ETHER_IPV6;
    }
}

INGRESS_DEPARSER {
    Checksum() tcp_sum;
    apply {
        if (md.has_changed_tcp)
            hdr.tcp.checksum = tcp_sum.update({ hdr.ipv4.src, hdr.ipv4.dst, hdr.ports.src, hdr.ports.dst, md.rest_of_sum });
        pkt.emit(hdr);
    }
}

EGRESS_PARSER {
    state start {
        pkt.extract(intr);
        pkt.extract(hdr.bridge);
        pkt.extract(hdr.ethernet);
        transition select(hdr.ethernet.type) { ETHER_IPV4: ipv4; ETHER_IPV6: ipv6; default: accept; }
    }
    state ipv4 {
        pkt.extract(hdr.ipv4);
        transition accept;
    }
    state ipv6 {
        pkt.extract(hdr.ipv6);
        transition accept;
    }
}

EGRESS {
    Hash<bit<16>>(HashAlgorithm_t.CRC16) entropy;
    Counter<bit<64>, bit<16>>(16384, CounterType_t.PACKETS_AND_BYTES) sent;
    Register<bit<32>, session_t>(SESSIONS) sequences;
    RegisterAction<bit<32>, session_t, bit<32>>(sequences) next_sequence = {
        void apply(inout bit<32> sequence, out bit<32> result) {
            sequence = sequence + 1;
            result = sequence;
        }
    };

    action add_gtp() {
        hdr.gtp = { 0x34, 0xff, md.payload_length + 8, hdr.bridge.teid, 0, 0x85, 1, 0, hdr.bridge.flow, 0 };
        hdr.outer_udp = { md.payload_length + 24, 0 };
        hdr.outer_ports = { GTP_PORT, GTP_PORT };
    }
    action over_ipv4(ipv4_t src, bit<6> dscp) {
        add_gtp();
        hdr.outer_ipv4 = { 4, 5, dscp, 0, md.payload_length + 44, 0, 2, 0, 64, IP_UDP, 0, src,
                           hdr.bridge.base_station[31:0] };
        md.payload_type = ETHER_IPV4;
    }
    action over_ipv6(ipv6_t src, bit<6> dscp) {
        add_gtp();
        hdr.outer_ipv6 = { 6, dscp, 0, (bit<20>)entropy.get({ hdr.bridge.teid }), md.payload_length + 24, IP_UDP, 64,
                           src, hdr.bridge.base_station };
        md.payload_type = ETHER_IPV6;
    }
    table transports {
        key = { hdr.bridge.tunnel_kind : exact @name("ip_version"); hdr.bridge.flow : exact @name("flow"); }
        actions = { over_ipv4; over_ipv6; NoAction; }
        size = 512;
    }

    action watch(bit<32> switch_id) { md.switch_id = switch_id; }
    table ipv4_watchlist {
        key = {
            hdr.bridge.session : ternary @name("session");
            hdr.ipv4.src : ternary @name("src");
            hdr.ipv4.dst : ternary @name("dst");
        }
        actions = { watch; NoAction; }
        size = RULES;
    }
    table ipv6_watchlist {
        key = {
            hdr.bridge.session : ternary @name("session");
            hdr.ipv6.src : ternary @name("src");
            hdr.ipv6.dst : ternary @name("dst");
        }
        actions = { watch; NoAction; }
        size = RULES;
    }

    // Accounts for the traffic of a session with one remote host.
    DirectCounter<bit<32>>(CounterType_t.PACKETS) flow_packets;
    action record() { flow_packets.count(); }
    table recorded_flows {
        key = { hdr.bridge.session : exact @name("session"); hdr.ipv6.src : exact @name("src"); }
        actions = { record; @defaultonly NoAction; }
        const default_action = NoAction;
        counters = flow_packets;
        size = RECORDED_FLOWS;
    }

    action untagged(mac_t dst, mac_t src) { hdr.ethernet = { dst, src, md.payload_type }; }
    action tagged(mac_t dst, mac_t src, bit<12> id) {
        hdr.ethernet = { dst, src, ETHER_VLAN };
        hdr.vlan = { 0, 0, id, md.payload_type };
    }
    action discard() { dprsr.drop_ctl = 1; }
    table neighbours {
        key = { hdr.bridge.neighbour : exact @name("neighbour"); }
        actions = { untagged; tagged; discard; }
        const default_action = discard;
        size = 16384;
    }

    apply {
        md.payload_type = hdr.ethernet.type;
        if (hdr.ipv4.isValid()) {
            hdr.ipv4.ttl = hdr.ipv4.ttl |-| 1;
            md.payload_length = hdr.ipv4.length;
            ipv4_watchlist.apply();
        } else if (hdr.ipv6.isValid()) {
            hdr.ipv6.hop_limit = hdr.ipv6.hop_limit |-| 1;
            md.payload_length = hdr.ipv6.length + 40;
            ipv6_watchlist.apply();
        }
        transports.apply();
        if (md.switch_id != 0) {
            hdr.hop = { md.switch_id, hdr.bridge.in_port, (bit<16>)intr.egress_port, hdr.bridge.arrival,
                        (bit<32>)intr.deq_qdepth, next_sequence.execute(hdr.bridge.session), hdr.bridge.session,
                        md.payload_type };
            md.payload_type = ETHER_TELEMETRY;
        }
        neighbours.apply();
        sent.count(hdr.bridge.neighbour);
        if (hdr.ipv6.isValid())
            recorded_flows.apply();
        hdr.bridge.setInvalid();
    }
}

EGRESS_DEPARSER {
    Checksum() outer_sum;
    Checksum() inner_sum;
    apply {
        hdr.outer_ipv4.checksum = outer_sum.update(IPV4_WITHOUT_CHECKSUM(hdr.outer_ipv4));
        hdr.ipv4.checksum = inner_sum.update(IPV4_WITHOUT_CHECKSUM(hdr.ipv4));
        pkt.emit(hdr);
    }
}

MAIN
