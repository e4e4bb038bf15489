// Add-rotate-xor rounds. Were the xor with 0xff folded into a swap of halves, the swaps would need hash units too.
// stages: 9
#define TYPES header st_h { bit<32> a; bit<32> b; bit<32> c; bit<32> d; bit<32> p; bit<32> q; bit<32> r; bit<32> s; }
#define LAST_HEADERS st_h w;
#define AT_UDP pkt.extract(hdr.w); transition accept;
#define ROT(x, n) x[31-n:0] ++ x[31:32-n]
#define COPY(h) Hash<bit<32>>(HashAlgorithm_t.IDENTITY) h;
#define LOCALS COPY(h0) COPY(h1) COPY(h2) COPY(h3) \
    action one() { hdr.w.p = hdr.w.a + hdr.w.b; hdr.w.r = hdr.w.c + hdr.w.d; hdr.w.q = h0.get({ROT(hdr.w.b, 3)}); } \
    action one_more() { hdr.w.s = h1.get({ROT(hdr.w.d, 9)}); } \
    action two() { hdr.w.b = hdr.w.q ^ hdr.w.p; hdr.w.d = hdr.w.s ^ hdr.w.r; hdr.w.a = ROT(hdr.w.p, 16); hdr.w.c = hdr.w.r; } \
    action three() { hdr.w.r = hdr.w.c + hdr.w.b; hdr.w.p = hdr.w.a + hdr.w.d; hdr.w.q = h2.get({ROT(hdr.w.b, 11)}); } \
    action three_more() { hdr.w.s = h3.get({ROT(hdr.w.d, 6)}); } \
    action four() { hdr.w.b = hdr.w.q ^ hdr.w.r; hdr.w.d = hdr.w.s ^ hdr.w.p; hdr.w.c = ROT(hdr.w.r, 16); hdr.w.a = hdr.w.p; }
#define ROUND one(); one_more(); two(); three(); three_more(); four();
#define BODY if (hdr.ip.ttl == 0) { ROUND ROUND hdr.w.c = hdr.w.c ^ 0xff; one(); one_more(); } else { ROUND }
#include "../../cases/net.p4"
