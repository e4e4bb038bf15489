// One run reports every mistake of the types.
#include "../language/begin.p4"

control Test(inout headers_t hdr) {
    action set(in bit<8> x) { x = 1; } // error: the parameter 'x' is not out or inout
    table t {
        key = { hdr.p : exact; } // error: a table cannot match on data_h
        actions = { NoAction; }
        default_action = set(1); // error: 'set' is not among the actions
    }
    apply {
        hdr.p.a = 16w1; // error: needs bit<8>, but this is bit<16>
        hdr.p.e = 1; // error: data_h has no field 'e'
        hdr.p.a = hdr.p.b[8:1]; // error: bit<8> has no bit 8
        if (hdr.p.a) {} // error: a condition needs bool
        hdr.p.a = missing; // error: 'missing' is not declared
    }
}

#include "../language/end.p4"
