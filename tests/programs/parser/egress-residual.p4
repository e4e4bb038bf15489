// Residuals that share a unit, in an egress parser that has to take in payload to be deep enough.
#include "../blocks.p4"

header first_h { bit<8> kind; bit<8> other; bit<32> address; }
header long_h { bit<16> port; bit<16> sum; }
header short_h { bit<16> sum; }
struct headers_t { first_h h; long_h long; short_h short; }
struct meta_t { bit<16> rest; }

INGRESS_PARSER { state start { SKIP_INTRINSICS; transition accept; } }

EGRESS_PARSER {
    Checksum() long_sum;
    Checksum() short_sum;
    state start {
        pkt.extract(intr);
        pkt.extract(hdr.h);
        long_sum.subtract({ hdr.h.address });
        short_sum.subtract({ hdr.h.address });
        transition select(hdr.h.kind) { 6: long; 17: short; default: accept; }
    }
    state long {
        pkt.extract(hdr.long);
        long_sum.subtract({ hdr.long.sum });
        long_sum.subtract_all_and_deposit(md.rest);
        transition accept;
    }
    state short {
        pkt.extract(hdr.short);
        short_sum.subtract({ hdr.short.sum });
        transition deposit;
    }
    state deposit { md.rest = short_sum.get(); transition accept; }
}

EGRESS { apply { hdr.h.address = 0x0a000001; } }

EGRESS_DEPARSER {
    Checksum() sum;
    apply {
        hdr.long.sum = sum.update({ hdr.h.address, md.rest });
        hdr.short.sum = sum.update({ hdr.h.address, md.rest });
        pkt.emit(hdr);
    }
}

PLAIN_INGRESS
PLAIN_INGRESS_DEPARSER
MAIN
