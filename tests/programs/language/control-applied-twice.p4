// One instance, and so one table, serves two calls with different arguments.
#include "begin.p4"

control Map(in bit<8> from, out bit<8> to) {
    action set(bit<8> value) { to = value; }
    table map {
        key = { from : exact; }
        actions = { set; }
        const entries = {
            1 : set(0x11);
            2 : set(0x22);
        }
        default_action = set(0xFF);
    }
    apply { map.apply(); }
}

control Test(inout headers_t hdr) {
    Map() shared;
    apply {
        if (hdr.p.a == 0)
            shared.apply(hdr.p.b, hdr.p.c);
        else
            shared.apply(hdr.p.a, hdr.p.d);
    }
}

#include "end.p4"
