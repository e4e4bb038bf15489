// Egress takes in no payload to be deep enough.
// flags: --disable-parse-min-depth-limit
#include "../blocks.p4"

header data_h { bit<8> a; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER
PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
EGRESS_PARSER { state start { pkt.extract(intr); pkt.extract(hdr.h); transition accept; } }
EGRESS { apply { hdr.h.a = 7; } }
PLAIN_EGRESS_DEPARSER
MAIN
