// `late` runs only under a flag that is set where `other` does not run, so it need not wait for that.
// With NO_INIT the flag may be set from the start, and it must.
#include "../blocks.p4"

header data_h { bit<8> kind; bit<8> key; bit<8> x; }
struct headers_t { data_h h; }
struct meta_t { bool is_late; bit<16> class; bit<8> y; }

#ifdef NO_INIT
@pa_no_init("ingress", "md.is_late")
#endif
PLAIN_INGRESS_PARSER

INGRESS {
    action choose() { md.is_late = true; }
    action set_x(bit<8> x) { hdr.h.x = x; }
    action set_y(bit<8> y) { md.y = y; }
    action classify(bit<16> class) { md.class = class; }
    table classes { key = { hdr.h.key : exact; } actions = { classify; } size = 16; }
    table chooser { key = { hdr.h.key : exact; } actions = { choose; } size = 16; }
    table before { key = { hdr.h.key : exact; } actions = { set_y; } size = 16; }
    table again { key = { md.y : exact; } actions = { set_y; } size = 16; }
    table other { key = { md.y : exact; } actions = { set_x; } size = 16; }
    table late { key = { md.class : exact; } actions = { set_x; } size = 16; }
    apply {
        FORWARD;
        if (hdr.h.kind == 1) { chooser.apply(); } else { before.apply(); again.apply(); other.apply(); }
        classes.apply();
        if (md.is_late) { late.apply(); }
    }
}

PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
MAIN
