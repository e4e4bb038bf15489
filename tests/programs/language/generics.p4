// Generic functions and structs, named and default arguments, and constructor parameters.
#include "begin.p4"

struct pair_t<T> {
    T left;
    T right;
}

T pick<T>(in pair_t<T> pair, bool left = true) {
    return left ? pair.left : pair.right;
}

control Adder(inout bit<8> x);

control Add(inout bit<8> x)(int amount) {
    apply { x = x + (bit<8>)(amount * 2); }
}

control Twice(inout bit<8> x, inout bit<8> y)(Adder first, Adder second) {
    apply {
        first.apply(x);
        second.apply(y);
    }
}

control Test(inout headers_t hdr) {
    Twice(Add(1), Add(1 << 4)) twice;
    apply {
        pair_t<bit<8>> pair = {hdr.p.a, hdr.p.b};
        hdr.p.c = pick(left = false, pair = pair);
        hdr.p.d = pick(pair);
        twice.apply(y = hdr.p.b, x = hdr.p.a);
    }
}

#include "end.p4"
