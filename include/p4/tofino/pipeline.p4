// The blocks of a pipe, and the switch. H is a program's headers, and M its metadata.
// A block may leave out @optional parameters at the end of its list.

#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
#define _PIPEFIT_TNA_OPTIONAL
#else
#define _PIPEFIT_TNA_OPTIONAL @optional
#endif

parser IngressParserT<H, M>(
    packet_in pkt, out H hdr, out M ig_md,
    _PIPEFIT_TNA_OPTIONAL out ingress_intrinsic_metadata_t ig_intr_md,
    @optional out ingress_intrinsic_metadata_for_tm_t ig_intr_md_for_tm,
    @optional out ingress_intrinsic_metadata_from_parser_t ig_intr_md_from_prsr);

control IngressT<H, M>(
    inout H hdr, inout M ig_md,
    _PIPEFIT_TNA_OPTIONAL in ingress_intrinsic_metadata_t ig_intr_md,
    _PIPEFIT_TNA_OPTIONAL in ingress_intrinsic_metadata_from_parser_t ig_intr_md_from_prsr,
    _PIPEFIT_TNA_OPTIONAL inout ingress_intrinsic_metadata_for_deparser_t ig_intr_md_for_dprsr,
    _PIPEFIT_TNA_OPTIONAL inout ingress_intrinsic_metadata_for_tm_t ig_intr_md_for_tm
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
    , @optional in ghost_intrinsic_metadata_t gh_intr_md
#endif
    );

control IngressDeparserT<H, M>(
    packet_out pkt, inout H hdr, in M metadata,
    _PIPEFIT_TNA_OPTIONAL in ingress_intrinsic_metadata_for_deparser_t ig_intr_md_for_dprsr,
    @optional in ingress_intrinsic_metadata_t ig_intr_md);

parser EgressParserT<H, M>(
    packet_in pkt, out H hdr, out M eg_md,
    _PIPEFIT_TNA_OPTIONAL out egress_intrinsic_metadata_t eg_intr_md,
    @optional out egress_intrinsic_metadata_from_parser_t eg_intr_md_from_prsr,
    @optional out egress_intrinsic_metadata_for_deparser_t eg_intr_md_for_dprsr);

control EgressT<H, M>(
    inout H hdr, inout M eg_md,
    _PIPEFIT_TNA_OPTIONAL in egress_intrinsic_metadata_t eg_intr_md,
    _PIPEFIT_TNA_OPTIONAL in egress_intrinsic_metadata_from_parser_t eg_intr_md_from_prsr,
    _PIPEFIT_TNA_OPTIONAL inout egress_intrinsic_metadata_for_deparser_t eg_intr_md_for_dprsr,
    _PIPEFIT_TNA_OPTIONAL inout egress_intrinsic_metadata_for_output_port_t eg_intr_md_for_oport);

control EgressDeparserT<H, M>(
    packet_out pkt, inout H hdr, in M metadata,
    _PIPEFIT_TNA_OPTIONAL in egress_intrinsic_metadata_for_deparser_t eg_intr_md_for_dprsr,
    @optional in egress_intrinsic_metadata_t eg_intr_md,
    @optional in egress_intrinsic_metadata_from_parser_t eg_intr_md_from_prsr);

#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
control GhostT(in ghost_intrinsic_metadata_t gh_intr_md);
#endif

package Pipeline<IH, IM, EH, EM>(
    IngressParserT<IH, IM> ingress_parser, IngressT<IH, IM> ingress, IngressDeparserT<IH, IM> ingress_deparser,
    EgressParserT<EH, EM> egress_parser, EgressT<EH, EM> egress, EgressDeparserT<EH, EM> egress_deparser
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
    , @optional GhostT ghost
#endif
    );

// With one pipeline, every pipe of the chip runs it.
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
@pkginfo(arch="T2NA", version="1.0.1")
#else
@pkginfo(arch="TNA", version="2.0.1")
#endif
package Switch<IH0, IM0, EH0, EM0, IH1, IM1, EH1, EM1, IH2, IM2, EH2, EM2, IH3, IM3, EH3, EM3>(
    Pipeline<IH0, IM0, EH0, EM0> pipe0,
    @optional Pipeline<IH1, IM1, EH1, EM1> pipe1,
    @optional Pipeline<IH2, IM2, EH2, EM2> pipe2,
    @optional Pipeline<IH3, IM3, EH3, EM3> pipe3);
