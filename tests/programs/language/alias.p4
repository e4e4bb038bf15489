// @pa_alias makes two names one field, so a write under either is seen under both.
#include "begin.p4"

@pa_alias("ingress", "Test_shadow", "hdr.p.b")
control Test(inout headers_t hdr) {
    bit<8> shadow;
    apply {
        hdr.p.c = shadow;
        if (hdr.p.a == 1)
            shadow = 0x55;
    }
}

#include "end.p4"
