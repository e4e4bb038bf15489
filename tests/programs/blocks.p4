// The headings of a pipe's six blocks, and plain forms of them. A program declares headers_t and meta_t,
// gives each block, and ends with MAIN.
#include <core.p4>
#if __TARGET_TOFINO__ == 2
#include <t2na.p4>
#else
#include <tna.p4>
#endif

#define INGRESS_PARSER                                                                                       \
    parser InParser(packet_in pkt, out headers_t hdr, out meta_t md, out ingress_intrinsic_metadata_t intr)
#define INGRESS                                                                                              \
    control In(inout headers_t hdr, inout meta_t md, in ingress_intrinsic_metadata_t intr,                   \
               in ingress_intrinsic_metadata_from_parser_t prsr,                                             \
               inout ingress_intrinsic_metadata_for_deparser_t dprsr,                                        \
               inout ingress_intrinsic_metadata_for_tm_t tm)
#define INGRESS_DEPARSER                                                                                     \
    control InDeparser(packet_out pkt, inout headers_t hdr, in meta_t md,                                    \
                       in ingress_intrinsic_metadata_for_deparser_t dprsr)
#define EGRESS_PARSER                                                                                        \
    parser OutParser(packet_in pkt, out headers_t hdr, out meta_t md, out egress_intrinsic_metadata_t intr)
#define EGRESS                                                                                               \
    control Out(inout headers_t hdr, inout meta_t md, in egress_intrinsic_metadata_t intr,                   \
                in egress_intrinsic_metadata_from_parser_t prsr,                                             \
                inout egress_intrinsic_metadata_for_deparser_t dprsr,                                        \
                inout egress_intrinsic_metadata_for_output_port_t port)
#define EGRESS_DEPARSER                                                                                      \
    control OutDeparser(packet_out pkt, inout headers_t hdr, in meta_t md,                                   \
                        in egress_intrinsic_metadata_for_deparser_t dprsr)

#define SKIP_INTRINSICS pkt.extract(intr); pkt.advance(PORT_METADATA_SIZE)
#define FORWARD tm.ucast_egress_port = 2

// Extracts hdr.h.
#define PLAIN_INGRESS_PARSER INGRESS_PARSER { state start { SKIP_INTRINSICS; pkt.extract(hdr.h); transition accept; } }
#define PLAIN_INGRESS INGRESS { apply { FORWARD; } }
#define PLAIN_INGRESS_DEPARSER INGRESS_DEPARSER { apply { pkt.emit(hdr); } }
#define PLAIN_EGRESS_PARSER EGRESS_PARSER { state start { pkt.extract(intr); transition accept; } }
#define PLAIN_EGRESS_DEPARSER EGRESS_DEPARSER { apply { pkt.emit(hdr); } }
#define PLAIN_EGRESS PLAIN_EGRESS_PARSER EGRESS { apply {} } PLAIN_EGRESS_DEPARSER

#define MAIN                                                                                                 \
    Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser()) pipe;                        \
    Switch(pipe) main;
