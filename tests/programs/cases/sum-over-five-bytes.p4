// Sums of under 32 bits whose fields touch five bytes, and so lie in two containers.
#define BODY \
    hdr.p.x[34:5] = hdr.p.x[34:5] + (bit<30>)hdr.p.g; \
    hdr.p.z[36:7] = (bit<30>)hdr.p.e |+| 0x3fffff00;
#include "frame.p4"
