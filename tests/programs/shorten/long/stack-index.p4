// A read and two writes of a stack, at indexes that take steps to compute. Each is computed once.
// stages: 5
#define TYPES header index_h { bit<8> i; bit<8> j; bit<8> k; bit<8> v; } header cell_h { bit<8> e; }
#define LAST_HEADERS index_h x; cell_h[8] s;
#define NEXT pkt.extract(hdr.s.next);
#define AT_UDP pkt.extract(hdr.x); NEXT NEXT NEXT NEXT NEXT NEXT NEXT NEXT transition accept;
#define BODY \
    if (hdr.x.isValid()) { \
        hdr.s[hdr.x.i - (hdr.x.j >> 1)].e = hdr.x.v; \
        hdr.x.v = hdr.s[hdr.x.j & 7].e; \
        hdr.s[hdr.s[hdr.x.k & 7].e & 7].e = 0xEE; \
    }
#include "../../cases/net.p4"
