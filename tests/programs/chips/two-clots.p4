// One row of the parser issues two CLOTs, on both sides of a header that the control rewrites.
// flags: --target tofino2
#include "../blocks.p4"

header kept_h { bit<64> data; }
header data_h { bit<32> a; }
struct headers_t { kept_h before; data_h h; kept_h after; }
struct meta_t {}

INGRESS_PARSER {
    state start { SKIP_INTRINSICS; pkt.extract(hdr.before); pkt.extract(hdr.h); pkt.extract(hdr.after); transition accept; }
}
INGRESS { apply { FORWARD; hdr.h.a = hdr.h.a + 1; } }
PLAIN_INGRESS_DEPARSER PLAIN_EGRESS MAIN
