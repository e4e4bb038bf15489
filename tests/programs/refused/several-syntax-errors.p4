// The parser goes on after a syntax error.
#include "../language/begin.p4"

control Test(inout headers_t hdr) {
    apply {
        hdr.p.a = 1 // error: expected ';'
        hdr.p.b = * 2; // error: expected an expression
        hdr.p.c = 0xZZ; // error: this is not a number
    }
}

#include "../language/end.p4"
