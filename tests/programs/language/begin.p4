// What a test of the language starts with. It then declares the control Test and, if it defines
// HAS_PARSER, the parser Rest, and includes end.p4.
#include <tna.p4>

header data_h {
    bit<8> a;
    bit<8> b;
    bit<8> c;
    bit<8> d;
}

header tag_h {
    bit<8> kind;
    bit<8> value;
}

header wide_h {
    bit<32> value;
}

header_union either_h {
    tag_h tag;
    wide_h wide;
}

struct headers_t {
    data_h p;
    tag_h first;
    tag_h second;
    either_h either;
    either_h[2] options;
}
