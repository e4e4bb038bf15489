// A packet goes round through a wire until its count runs out.
#define BODY \
    hdr.p.a = hdr.p.a + 1; \
    if (hdr.p.e != 0) { tm.ucast_egress_port = 8; hdr.p.e = hdr.p.e - 1; }
#include "frame.p4"
