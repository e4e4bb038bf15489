// Sixteen independent tables each set a flag, and one action then moves all the flags into a header.
#define ALL(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define FLAG(n) bit<1> f##n;
#define META ALL(FLAG)
#define TYPES header out_h { ALL(FLAG) bit<16> rest; }
#define FIRST_HEADERS out_h o;
#define TABLE(n) \
    action set##n() { md.f##n = 1; } \
    table t##n { key = { hdr.ip.id : exact; } actions = { set##n; NoAction; } default_action = NoAction; size = 64; }
#define LOCALS ALL(TABLE)
#define USE(n) t##n.apply();
#define MOVE(n) hdr.o.f##n = md.f##n;
#define BODY ALL(USE) hdr.o.setValid(); hdr.o.rest = 0; ALL(MOVE)
#include "../cases/net.p4"
