// A chain of twelve tables, whose action is a minimum that is written with if and else.
// stages: 12
#define ALL(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define TABLE(n) table t##n { key = { hdr.p.a : exact; } actions = { least; swap; } size = 16; }
#define USE(n) t##n.apply();
#define LOCALS \
    action least() { if (hdr.p.b < hdr.p.c) { hdr.p.a = hdr.p.b; } else { hdr.p.a = hdr.p.c; } } \
    action swap(bit<32> v) { hdr.p.b = v; } \
    ALL(TABLE)
#define BODY ALL(USE)
#include "../../cases/frame.p4"
