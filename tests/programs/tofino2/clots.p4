// CLOTs that touch, that have a byte and a checksum put in, that are summed, and that outgrow one tag.
// flags: --target tofino2
#include "../blocks.p4"

header ethernet_h { bit<48> to; bit<48> from; bit<16> type; }
header vlan_h { bit<16> tag; bit<16> type; }
header ipv4_h { bit<64> first; bit<8> ttl; bit<8> protocol; bit<16> sum; bit<32> from; bit<32> to; }
header ipv6_h { bit<48> first; bit<8> next; bit<8> hops; bit<128> from; bit<128> to; }
header udp_h { bit<32> ports; bit<16> length; bit<16> sum; }
header long_h { bit<320> a; bit<320> b; }
struct headers_t { ethernet_h ethernet; vlan_h vlan; ipv4_h ipv4; ipv6_h ipv6; udp_h udp; long_h long; }
struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.ethernet);
        transition select(hdr.ethernet.type) { 0x8100: vlan; 0x800: ipv4; 0x86dd: ipv6; default: long; }
    }
    state vlan {
        pkt.extract(hdr.vlan);
        transition select(hdr.vlan.type) { 0x800: ipv4; 0x86dd: ipv6; default: long; }
    }
    state ipv4 { pkt.extract(hdr.ipv4); transition select(hdr.ipv4.protocol) { 17: udp; default: accept; } }
    state ipv6 { pkt.extract(hdr.ipv6); transition select(hdr.ipv6.next) { 17: udp; default: accept; } }
    state udp { pkt.extract(hdr.udp); transition accept; }
    state long { pkt.extract(hdr.long); transition accept; }
}

INGRESS {
    apply {
        if (hdr.vlan.isValid()) {
            hdr.ethernet.type = hdr.vlan.type;
            hdr.vlan.setInvalid();
        }
        if (hdr.ipv4.isValid()) {
            hdr.ipv4.ttl = hdr.ipv4.ttl - 1;
        }
        FORWARD;
    }
}

INGRESS_DEPARSER {
    Checksum() ipv4_sum;
    Checksum() udp_sum;
    apply {
        hdr.ipv4.sum = ipv4_sum.update({ hdr.ipv4.first, hdr.ipv4.ttl, hdr.ipv4.protocol, hdr.ipv4.from, hdr.ipv4.to });
        hdr.udp.sum = udp_sum.update({ hdr.ipv4.from, hdr.ipv4.to, hdr.udp.ports, hdr.udp.length });
        pkt.emit(hdr);
    }
}

PLAIN_EGRESS
MAIN
