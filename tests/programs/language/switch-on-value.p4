// A switch on bits or on an enum, with labels that fall through.
#include "begin.p4"

enum bit<8> Kind { LOW = 1, MIDDLE = 2, HIGH = 9 }

control Test(inout headers_t hdr) {
    apply {
        switch ((Kind)hdr.p.a) {
            Kind.LOW:
            Kind.MIDDLE: { hdr.p.b = 1; }
            Kind.HIGH: { hdr.p.b = Kind.HIGH; }
            default: { hdr.p.b = 0xFF; }
        }
    }
}

#include "end.p4"
