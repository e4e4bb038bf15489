// One action of each table clears a field, and then stores it in a register. A copy of the register action stores 0.
// stages: 4
#define CELL(n) \
    Register<bit<32>, bit<8>>(256) r##n; \
    RegisterAction<bit<32>, bit<8>, bit<32>>(r##n) get##n = { void apply(inout bit<32> c, out bit<32> o) { o = c; } }; \
    RegisterAction<bit<32>, bit<8>, bit<32>>(r##n) put##n = { void apply(inout bit<32> c) { c = hdr.v.w##n; } }; \
    action load##n() { hdr.v.w##n = get##n.execute(hdr.ip.tos); } \
    action store##n() { put##n.execute(hdr.ip.tos); } \
    action wipe##n() { hdr.v.w##n = 0; put##n.execute(hdr.ip.tos); } \
    table t##n { key = { hdr.ip.ttl : exact; } actions = { load##n; store##n; wipe##n; NoAction; } default_action = NoAction; size = 16; }
#define ALL(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define FIELD(n) bit<32> w##n;
#define USE(n) t##n.apply();
#define TYPES header words_h { ALL(FIELD) }
#define LAST_HEADERS words_h v;
#define AT_UDP pkt.extract(hdr.v); transition accept;
#define LOCALS ALL(CELL)
#define BODY ALL(USE)
#include "../../cases/net.p4"
