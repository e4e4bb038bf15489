// A gateway tests a range of a field, nibble by nibble.
#include "../blocks.p4"

header data_h { bit<8> a; bit<8> x; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER
INGRESS { apply { FORWARD; if (hdr.h.a < 0xA5) { hdr.h.x = 1; } } }
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
