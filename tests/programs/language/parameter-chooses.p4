// An action's parameter chooses between two constants that have no width of their own.
#include "begin.p4"

control Test(inout headers_t hdr) {
    action mark(bit<1> is_urgent) {
        hdr.p.b = is_urgent == 1 ? 7 : 3;
    }
    table marks {
        key = { hdr.p.a : exact; }
        actions = { mark; }
        default_action = mark(0);
    }
    apply {
        marks.apply();
    }
}

#include "end.p4"
