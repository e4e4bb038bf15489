// The headers that the large programs share.
#include "../blocks.p4"

typedef bit<48> mac_t;
typedef bit<32> ipv4_t;
typedef bit<128> ipv6_t;

const bit<16> ETHER_IPV4 = 0x0800;
const bit<16> ETHER_VLAN = 0x8100;
const bit<16> ETHER_IPV6 = 0x86dd;
const bit<16> ETHER_MPLS = 0x8847;
const bit<16> ETHER_QINQ = 0x88a8;

const bit<8> IP_IPV4 = 4;
const bit<8> IP_TCP = 6;
const bit<8> IP_UDP = 17;
const bit<8> IP_IPV6 = 41;
const bit<8> IP_ROUTING = 43;

header ethernet_h {
    mac_t dst;
    mac_t src;
    bit<16> type;
}

header vlan_h {
    bit<3> pcp;
    bit<1> dei;
    bit<12> id;
    bit<16> type;
}

header ipv4_h {
    bit<4> version;
    bit<4> ihl;
    bit<6> dscp;
    bit<2> ecn;
    bit<16> length;
    bit<16> id;
    bit<3> flags;
    bit<13> offset;
    bit<8> ttl;
    bit<8> protocol;
    bit<16> checksum;
    ipv4_t src;
    ipv4_t dst;
}

header ipv6_h {
    bit<4> version;
    bit<6> dscp;
    bit<2> ecn;
    bit<20> flow_label;
    bit<16> length;
    bit<8> next_header;
    bit<8> hop_limit;
    ipv6_t src;
    ipv6_t dst;
}

// The first four bytes of TCP and of UDP. The next two headers are the rest of each.
header ports_h {
    bit<16> src;
    bit<16> dst;
}

header tcp_h {
    bit<32> sequence;
    bit<32> acknowledgement;
    bit<4> data_offset;
    bit<4> reserved;
    bit<8> flags;
    bit<16> window;
    bit<16> checksum;
    bit<16> urgent;
}

header udp_h {
    bit<16> length;
    bit<16> checksum;
}

#define IPV4_WITHOUT_CHECKSUM(ip)                                                                            \
    { ip.version, ip.ihl, ip.dscp, ip.ecn, ip.length, ip.id, ip.flags, ip.offset, ip.ttl, ip.protocol,       \
      ip.src, ip.dst }
