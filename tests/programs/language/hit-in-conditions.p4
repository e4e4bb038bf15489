// A table's outcome inside && and !, where the table runs only if it is needed.
#include "begin.p4"

control Test(inout headers_t hdr) {
    action mark() { hdr.p.c = 1; }
    action unmark() { hdr.p.c = 2; }
    table known {
        key = { hdr.p.b : exact; }
        actions = { mark; unmark; }
        const entries = { 7 : mark(); }
        const default_action = unmark();
    }
    apply {
        if (hdr.p.a == 1 && !known.apply().miss)
            hdr.p.d = 0xAA;
        else
            hdr.p.d = 0xBB;
    }
}

#include "end.p4"
