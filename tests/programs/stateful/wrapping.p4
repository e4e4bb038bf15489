// A difference is compared as P4 wraps it, and the top bits of an entry can be tested and cleared.
#include "../blocks.p4"

header data_h { bit<32> a; bit<32> b; bit<32> x; bit<32> y; bit<32> z; }
struct headers_t { data_h h; }
struct meta_t {}

PLAIN_INGRESS_PARSER

INGRESS {
    Register<bit<32>, bit<8>>(4) times;
    Register<bit<32>, bit<8>>(4) words;
    RegisterAction<bit<32>, bit<8>, bit<32>>(times) expire = {
        void apply(inout bit<32> last, out bit<32> is_late) {
            is_late = 0;
            if (hdr.h.a - last > 1000) { last = hdr.h.a; is_late = 1; }
        }
    };
    RegisterAction<bit<32>, bit<8>, bit<32>>(words) strip = {
        void apply(inout bit<32> v, out bit<32> rv) {
            if (v[31:24] == 0xa5) { v[31:24] = 0; } else { v = hdr.h.b; }
            rv = v;
        }
    };
    apply {
        FORWARD;
        hdr.h.x = expire.execute(0);
        hdr.h.y = strip.execute(0);
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
