#include "../blocks.p4"
header data_h { bit<8> a; bit<8> b; }
struct headers_t { data_h h; }
struct meta_t { bit<8> first; bit<8> second; }
@pa_alias("ingress", "md.first", "md.secnod") // error: needs a gress and two of its fields
PLAIN_INGRESS_PARSER
INGRESS { apply { FORWARD; md.first = 1; hdr.h.a = md.second; } }
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
