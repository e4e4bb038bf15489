// The frame around each extern's test: one header of 14 bytes, sent to port 2. A test defines the macros that
// it needs, and then includes this file.
#include <core.p4>
#if __TARGET_TOFINO__ == 2
#include <t2na.p4>
#else
#include <tna.p4>
#endif

#ifndef TYPES
#define TYPES
#endif
#ifndef META
#define META
#endif
#ifndef PARSER_LOCALS
#define PARSER_LOCALS
#endif
#ifndef START
#define START pkt.advance(PORT_METADATA_SIZE);
#endif
#ifndef AFTER_DATA
#define AFTER_DATA transition accept;
#endif
#ifndef STATES
#define STATES
#endif
#ifndef LOCALS
#define LOCALS
#endif
#ifndef DEPARSER_LOCALS
#define DEPARSER_LOCALS
#endif
#ifndef BEFORE_EMIT
#define BEFORE_EMIT
#endif
#ifndef EGRESS_BODY
#define EGRESS_BODY
#endif
#ifndef EGRESS_DEPARSER_LOCALS
#define EGRESS_DEPARSER_LOCALS
#endif
#ifndef EGRESS_BEFORE_EMIT
#define EGRESS_BEFORE_EMIT
#endif

header data_h { bit<32> a; bit<32> b; bit<16> c; bit<16> d; bit<8> e; bit<8> f; }
TYPES
struct headers_t { data_h p; data_h q; }
struct meta_t { META }

parser InParser(packet_in pkt, out headers_t hdr, out meta_t md, out ingress_intrinsic_metadata_t intr) {
    PARSER_LOCALS
    state start { pkt.extract(intr); START transition data; }
    state data { pkt.extract(hdr.p); AFTER_DATA }
    STATES
}

control In(inout headers_t hdr, inout meta_t md, in ingress_intrinsic_metadata_t intr,
           in ingress_intrinsic_metadata_from_parser_t prsr,
           inout ingress_intrinsic_metadata_for_deparser_t dprsr,
           inout ingress_intrinsic_metadata_for_tm_t tm) {
    LOCALS
    apply {
        tm.ucast_egress_port = 2;
        BODY
    }
}

control InDeparser(packet_out pkt, inout headers_t hdr, in meta_t md,
                   in ingress_intrinsic_metadata_for_deparser_t dprsr) {
    DEPARSER_LOCALS
    apply { BEFORE_EMIT pkt.emit(hdr); }
}

parser OutParser(packet_in pkt, out headers_t hdr, out meta_t md, out egress_intrinsic_metadata_t intr) {
    state start { pkt.extract(intr); pkt.extract(hdr.p); transition accept; }
}

control Out(inout headers_t hdr, inout meta_t md, in egress_intrinsic_metadata_t intr,
            in egress_intrinsic_metadata_from_parser_t prsr,
            inout egress_intrinsic_metadata_for_deparser_t dprsr,
            inout egress_intrinsic_metadata_for_output_port_t port) {
    apply { EGRESS_BODY }
}

control OutDeparser(packet_out pkt, inout headers_t hdr, in meta_t md,
                    in egress_intrinsic_metadata_for_deparser_t dprsr) {
    EGRESS_DEPARSER_LOCALS
    apply { EGRESS_BEFORE_EMIT pkt.emit(hdr); }
}

Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser()) pipe;
Switch(pipe) main;
