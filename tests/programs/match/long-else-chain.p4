// A chain of comparisons that takes the gateways of several stages.
#include "../tables.p4"

INGRESS {
    apply {
        FORWARD;
        if (hdr.k.a > 200) { hdr.r.a = 0; } else
        if (hdr.k.b > 199) { hdr.r.a = 1; } else
        if (hdr.k.c > 198) { hdr.r.a = 2; } else
        if (hdr.k.d > 197) { hdr.r.a = 3; } else
        if (hdr.k.mac > 196) { hdr.r.a = 4; } else
        if (hdr.k.ip[31:0] > 195) { hdr.r.a = 5; } else
        if (hdr.k.ip[63:32] > 194) { hdr.r.a = 6; } else
        if (hdr.k.ip[95:64] > 193) { hdr.r.a = 7; } else
        if (hdr.k.ip[127:96] > 192) { hdr.r.a = 8; } else
        if (hdr.k.a > 191) { hdr.r.a = 9; } else
        if (hdr.k.b > 190) { hdr.r.a = 10; } else
        if (hdr.k.c > 189) { hdr.r.a = 11; } else
        if (hdr.k.d > 188) { hdr.r.a = 12; } else
        if (hdr.k.mac > 187) { hdr.r.a = 13; } else
        if (hdr.k.ip[31:0] > 186) { hdr.r.a = 14; } else
        if (hdr.k.ip[63:32] > 185) { hdr.r.a = 15; } else
        if (hdr.k.ip[95:64] > 184) { hdr.r.a = 16; } else
        if (hdr.k.ip[127:96] > 183) { hdr.r.a = 17; } else
        if (hdr.k.a > 182) { hdr.r.a = 18; } else
        if (hdr.k.b > 181) { hdr.r.a = 19; } else
        if (hdr.k.c > 180) { hdr.r.a = 20; } else
        if (hdr.k.d > 179) { hdr.r.a = 21; } else
        if (hdr.k.mac > 178) { hdr.r.a = 22; } else
        if (hdr.k.ip[31:0] > 177) { hdr.r.a = 23; }
    }
}

TABLES_MAIN
