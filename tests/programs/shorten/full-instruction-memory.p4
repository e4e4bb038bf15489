// The addition cannot be folded into the table's actions: with NoAction they would take 33 rows of instruction memory.
// stages: 2
#define ALL(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) \
    X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)
#define ACTION(n) action bit##n() { md.t = 32w1 << n; }
#define NAME(n) bit##n;
#define ROW(n) n : bit##n();
#define LOCALS ALL(ACTION) table power { key = { hdr.p.g : ternary; } actions = { ALL(NAME) } const entries = { ALL(ROW) } }
#define BODY power.apply(); hdr.p.a = hdr.p.b + md.t;
#include "../cases/frame.p4"
