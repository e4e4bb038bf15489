// Two registers in opposite orders in two branches. Assignments that share a clause with a call would close a cycle.
// stages: 2
#define REG(r, step) \
    Register<bit<16>, bit<8>>(256) r; \
    RegisterAction<bit<16>, bit<8>, bit<16>>(r) r##_take = { void apply(inout bit<16> c, out bit<16> o) { o = c; c = 0; } }; \
    RegisterAction<bit<16>, bit<8>, bit<16>>(r) r##_add = { void apply(inout bit<16> c) { c = c + step; } };
#define META bit<16> delay; bit<16> x; bit<16> y;
#define LOCALS REG(sum, md.delay) REG(count, 1)
#define BODY \
    if (hdr.ip.ttl == 0) { \
        md.x = sum_take.execute(hdr.ip.tos); md.y = count_take.execute(hdr.ip.tos); \
        hdr.vlan.push_front(1); hdr.vlan[0].setValid(); hdr.ip.id = md.x; hdr.vlan[0].kind = md.y; \
    } else { \
        count_add.execute(hdr.ip.tos); md.delay = hdr.udp.sport - hdr.udp.dport; sum_add.execute(hdr.ip.tos); \
    }
#include "../cases/net.p4"
