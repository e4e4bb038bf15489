// Entries win by their priorities, not by their order.
// flags: --assume=constant-entries
#include "begin.p4"

control Test(inout headers_t hdr) {
    action set(bit<8> value) { hdr.p.b = value; }
    table ranked {
        key = { hdr.p.a : ternary; }
        actions = { set; }
        entries = {
            priority = 10 : 0x10 &&& 0xF0 : set(1);
            priority = 30 : 0x02 &&& 0x0F : set(2);
            _ : set(3);
        }
    }
    apply { ranked.apply(); }
}

#include "end.p4"
