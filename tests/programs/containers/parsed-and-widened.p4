// The parser puts twelve bits of the packet in a field of sixteen, which an action may fill from a header.
#define META bit<16> class;
#define AT_UDP md.class = (bit<16>) hdr.udp.sport[11:0]; transition accept;
#define LOCALS \
    action take() { md.class = hdr.ip.id; } \
    table first { key = { md.class : exact; } actions = { take; } size = 16; } \
    action mark(bit<8> ttl) { hdr.ip.ttl = ttl; } \
    table second { key = { md.class : exact; } actions = { mark; } size = 16; }
#define BODY first.apply(); second.apply();
#include "../cases/net.p4"
