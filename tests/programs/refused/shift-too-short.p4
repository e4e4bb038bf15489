// A state cannot give back bytes that it has extracted.
#include "../blocks.p4"

header data_h { bit<16> a; }
struct headers_t { data_h h; }
struct meta_t {}

INGRESS_PARSER {
    state start { SKIP_INTRINSICS; transition data; }
    @force_shift("ingress", 8) // error: can only lengthen
    state data { pkt.extract(hdr.h); transition accept; }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
