// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<8> a; }
struct headers_t { data_h h; }
struct meta_t {}

#define SENT(name) Counter<bit<32>, bit<8>>(4, CounterType_t.BYTES, true) name;
PLAIN_INGRESS_PARSER PLAIN_INGRESS PLAIN_INGRESS_DEPARSER PLAIN_EGRESS_PARSER
EGRESS {
    SENT(a) SENT(b) SENT(c) SENT(d) SENT(e) // error: the pipe's 4 are taken
    apply { a.count(1); b.count(1); c.count(1); d.count(1); e.count(1); }
}
PLAIN_EGRESS_DEPARSER MAIN
