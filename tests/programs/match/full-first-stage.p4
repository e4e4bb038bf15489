// Ingress could take every logical table of stage 0, and egress needs one there to start from.
#define PLAIN(n) table t##n { actions = { NoAction; note; } }
#define EIGHT(M, n) M(n##0) M(n##1) M(n##2) M(n##3) M(n##4) M(n##5) M(n##6) M(n##7)
#define APPLY(n) t##n.apply();
#define LOCALS action note() {} EIGHT(PLAIN, 1) EIGHT(PLAIN, 2) EIGHT(PLAIN, 3)
#define BODY EIGHT(APPLY, 1) EIGHT(APPLY, 2) EIGHT(APPLY, 3)
#define EGRESS_PARSE pkt.extract(hdr.eth);
#define EGRESS_BODY @stage(1) { hdr.eth.src = 2; }
#include "../cases/net.p4"
