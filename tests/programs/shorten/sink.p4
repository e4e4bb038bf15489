// A value that one branch replaces.
// stages: 1
#define BODY \
    hdr.p.a = hdr.p.b; \
    if (hdr.p.g == 3) { hdr.p.a = hdr.p.c; }
#include "../cases/frame.p4"
