// A sum of under 32 bits whose field touches five bytes, and so lies in two containers.
#define BODY \
    hdr.p.x[34:5] = hdr.p.x[34:5] + (bit<30>)hdr.p.g;
#include "frame.p4"
