// Long chains of else-ifs on one field become a table each: ordered, signed and masked tests, and an else of two steps.
// stages: 1
#define BELOW(n) if (hdr.p.e < 97 * n + 5) { hdr.p.b = 13 * n + 1; } else
#define TEN(n) BELOW(n##0) BELOW(n##1) BELOW(n##2) BELOW(n##3) BELOW(n##4) BELOW(n##5) BELOW(n##6) BELOW(n##7) BELOW(n##8) BELOW(n##9)
#define SIGNED (int<8>)hdr.p.g
#define BODY \
    TEN(1) TEN(2) TEN(3) TEN(4) { hdr.p.b = hdr.p.c; } \
    if (hdr.p.g == 7 || hdr.p.g == 9) { hdr.p.a = 1; } \
    else if (SIGNED < -100) { hdr.p.a = 2; } \
    else if (SIGNED >= 120) { hdr.p.a = hdr.p.d; hdr.p.h = 1; } \
    else if (hdr.p.g & 0x51 == 0x10) { hdr.p.a = hdr.p.d; hdr.p.h = 2; } \
    else if (hdr.p.g > 30 && hdr.p.g <= 41) { } \
    else if (hdr.p.g[6:5] == 3) { hdr.p.a = hdr.p.a + 1; } \
    else if (hdr.p.g[1:1] == 1) { hdr.p.a = 3; } \
    else if (hdr.p.g[3:2] != 1) { hdr.p.a = 4; } \
    else { hdr.p.f = (hdr.p.f ^ 5) + hdr.p.f; }
#include "../cases/frame.p4"
