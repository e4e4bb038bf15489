// Full TCAMs and wide exact tables in exclusive branches. A stage that does not wait powers them all.
#define WIDE(name) table name { \
        key = { hdr.p.x : exact; hdr.p.y : exact; hdr.p.c : exact; hdr.p.d : exact; } \
        actions = { NoAction; } size = 6144; \
    }
#define TABLES(n) WIDE(left##n) WIDE(right##n) \
    table rules##n { key = { hdr.p.a : ternary; } actions = { mark; NoAction; } size = 12288; }
#define LOCALS action mark() { hdr.p.e = 1; } \
    TABLES(0) TABLES(1) TABLES(2) TABLES(3) TABLES(4) TABLES(5) TABLES(6) TABLES(7) TABLES(8) TABLES(9) TABLES(10)
#define ARM(n) if (hdr.p.g == n) { rules##n.apply(); left##n.apply(); right##n.apply(); } else
#define BODY ARM(0) ARM(1) ARM(2) ARM(3) ARM(4) ARM(5) ARM(6) ARM(7) ARM(8) ARM(9) ARM(10) {}
#include "../cases/frame.p4"
