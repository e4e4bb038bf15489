// A @pa_alias may name its pipe.
#include "../blocks.p4"
header data_h { bit<8> a; bit<8> b; }
struct headers_t { data_h h; }
struct meta_t { bit<8> first; bit<8> second; }
@pa_alias("pipe", "ingress", "md.first", "md.second")
PLAIN_INGRESS_PARSER
INGRESS { apply { FORWARD; md.first = hdr.h.a; hdr.h.b = md.second; } }
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
