#include "../blocks.p4"
header data_h { bit<8> a; bit<8> b; }
struct headers_t { data_h h; }
struct meta_t {}
@pa_alias("ingress", "hdr.h.a", "hdr.h.b") // error: the program's own metadata
PLAIN_INGRESS_PARSER
INGRESS { apply { FORWARD; hdr.h.a = 1; } }
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
