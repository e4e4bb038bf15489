#include "../blocks.p4"
header data_h { bit<8> a; bit<8> b; }
struct pair_t { bit<8> a; bit<8> b; }
struct headers_t { data_h h; }
struct meta_t { pair_t first; pair_t second; }
@pa_alias("ingress", "md.first", "md.second") // error: joins single fields
PLAIN_INGRESS_PARSER
INGRESS { apply { FORWARD; md.first.a = 1; hdr.h.a = md.second.a; } }
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
