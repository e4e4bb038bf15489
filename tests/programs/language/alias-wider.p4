// Metadata that is wider than the intrinsic field which it aliases gives that field its low bits.
#include "begin.p4"

@pa_alias("ingress", "tm.ucast_egress_port", "Test_port")
control Test(inout headers_t hdr) {
    bit<16> port;
    apply {
        hdr.p.c = port[7:0];
        port = hdr.p.a ++ hdr.p.b;
        hdr.p.d = port[15:8];
    }
}

#include "end.p4"
