// A flag that only records a condition.
// stages: 1
#define LOCALS \
    bit<1> is_low = 0;
#define BODY \
    if (hdr.p.g == 3) { is_low = 1; } \
    if (is_low == 1) { hdr.p.a = hdr.p.b; }
#include "../cases/frame.p4"
