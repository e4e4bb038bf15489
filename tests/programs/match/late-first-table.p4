// No table of egress lies in stage 0, where Tofino 1 starts every thread.
// driver: yes
#define BODY
#define EGRESS_PARSE pkt.extract(hdr.eth);
#define EGRESS_BODY @stage(2) { hdr.eth.src = 2; }
#include "../cases/net.p4"
