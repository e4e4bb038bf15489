// The intrinsic fields that the parser gives and the deparser takes.
#include "pipefit/parde.h"

typedef enum {
    RULE_NONE = 0,
    RULE_BOTTOM = 1,          // no chip has a shifter for it
    RULE_BOTTOM_IF_VALID = 2, // chips with valid bits have none
    RULE_OPTIONAL = 4,        // counts only once it is set
    RULE_SELECTOR = 8,
    RULE_DROPS = 16, // optional, unless the chip drops packets by way of it
    RULE_FILLS_INDEX =
        32, // a selector as wide as all that the chip reads, so only a valid bit keeps it alone
} Rule;

#define TM "ig_intr_md_for_tm."
#define INGRESS "ig_intr_md_for_dprsr."
#define EGRESS "eg_intr_md_for_dprsr."
#define PORT "eg_intr_md_for_oport."
#define BOTH(field, assembler, rules)                                                                        \
    {INGRESS field, assembler, rules}, {                                                                     \
        EGRESS field, assembler, rules                                                                       \
    }

static const struct {
    const char *name, *assembler;
    uint32_t rules;
} INPUTS[] = {
    {TM "ucast_egress_port", "egress_unicast_port", RULE_BOTTOM | RULE_OPTIONAL},
    {TM "mcast_grp_a", "egress_multicast_group_0", RULE_BOTTOM | RULE_OPTIONAL},
    {TM "mcast_grp_b", "egress_multicast_group_1", RULE_BOTTOM | RULE_OPTIONAL},
    {TM "level1_mcast_hash", "hash_lag_ecmp_mcast_0", RULE_BOTTOM_IF_VALID},
    {TM "level2_mcast_hash", "hash_lag_ecmp_mcast_1", RULE_BOTTOM_IF_VALID},
    {TM "level1_exclusion_id", "xid", RULE_BOTTOM_IF_VALID},
    {TM "level2_exclusion_id", "yid", RULE_BOTTOM_IF_VALID},
    {TM "rid", "rid", RULE_BOTTOM_IF_VALID},
    {TM "bypass_egress", "bypss_egr", RULE_NONE},
    {TM "deflect_on_drop", "deflect_on_drop", RULE_NONE},
    {TM "ingress_cos", "icos", RULE_NONE},
    {TM "qid", "qid", RULE_NONE},
    {TM "icos_for_copy_to_cpu", "copy_to_cpu_cos", RULE_NONE},
    {TM "copy_to_cpu", "copy_to_cpu", RULE_NONE},
    {TM "packet_color", "meter_color", RULE_NONE},
    {TM "disable_ucast_cutthru", "ct_disable", RULE_NONE},
    {TM "enable_mcast_cutthru", "ct_mcast", RULE_NONE},
    {INGRESS "digest_type", NULL, RULE_SELECTOR | RULE_OPTIONAL},
    {INGRESS "resubmit_type", NULL, RULE_SELECTOR | RULE_OPTIONAL},
    {INGRESS "mirror_type", NULL, RULE_SELECTOR | RULE_DROPS},
    {EGRESS "mirror_type", NULL, RULE_SELECTOR | RULE_OPTIONAL | RULE_FILLS_INDEX},
    {INGRESS "pktgen", "pgen", RULE_NONE},
    {INGRESS "pktgen_length", "pgen_len", RULE_NONE},
    {INGRESS "pktgen_address", "pgen_addr", RULE_NONE},
    {"eg_intr_md.egress_port", "egress_unicast_port", RULE_BOTTOM},
    {PORT "capture_tstamp_on_tx", "capture_tx_ts", RULE_NONE},
    {PORT "update_delay_on_tx", "tx_pkt_has_offsets", RULE_NONE},
    {PORT "force_tx_error", "force_tx_err", RULE_NONE},
    BOTH("drop_ctl", "drop_ctl", RULE_NONE),
    BOTH("mirror_hash", "mirr_hash", RULE_OPTIONAL),
    BOTH("mirror_io_select", "mirr_io_sel", RULE_NONE),
    BOTH("mirror_egress_port", "mirr_epipe_port", RULE_OPTIONAL),
    BOTH("mirror_qid", "mirr_qid", RULE_OPTIONAL),
    BOTH("mirror_deflect_on_drop", "mirr_dond_ctrl", RULE_OPTIONAL),
    BOTH("mirror_ingress_cos", "mirr_icos", RULE_OPTIONAL),
    BOTH("mirror_multicast_ctrl", "mirr_mc_ctrl", RULE_OPTIONAL),
    BOTH("mirror_copy_to_cpu_ctrl", "mirr_c2c_ctrl", RULE_OPTIONAL),
    BOTH("mirror_coalesce_length", "mirr_coal_smpl_len", RULE_OPTIONAL),
    BOTH("adv_flow_ctl", "afc", RULE_OPTIONAL),
    BOTH("mtu_trunc_len", "mtu_trunc_len", RULE_OPTIONAL),
    BOTH("mtu_trunc_err_f", "mtu_trunc_err_f", RULE_NONE),
};

bool deparser_input(const Chip *chip, const Field *field, DeparserInput *input) {
    if (!field->is_intrinsic)
        return false;
    const bool has_valid_bits = chip->phv->has_valid_bits;
    const bool drops =
        chip->deparser->drops_by_mirror && !annotation_find(field->annotations, NO_DROP_MIRROR);
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++) {
        if (!text_equal(INPUTS[i].name, field->name))
            continue;
        const uint32_t rules = INPUTS[i].rules;
        *input = (DeparserInput){
            .name = INPUTS[i].name,
            .assembler = INPUTS[i].assembler,
            .at_bottom =
                (rules & (RULE_BOTTOM | RULE_SELECTOR)) || (has_valid_bits && (rules & RULE_BOTTOM_IF_VALID)),
            .is_alone = ((rules & RULE_SELECTOR) && !(rules & RULE_FILLS_INDEX)) ||
                        (has_valid_bits && (rules & RULE_OPTIONAL)),
            .starts_invalid = (rules & RULE_OPTIONAL) || ((rules & RULE_DROPS) && !drops),
            .can_be_unset = rules & (RULE_OPTIONAL | RULE_DROPS),
        };
        return true;
    }
    return false;
}

ParserOutput parser_output(const Field *field) {
    if (!field->is_intrinsic)
        return PARSER_OUTPUT_NONE;
    if (text_ends_with(field->name, "_from_prsr.global_tstamp"))
        return PARSER_OUTPUT_TIMESTAMP;
    if (text_ends_with(field->name, "_from_prsr.global_ver"))
        return PARSER_OUTPUT_VERSION;
    return text_ends_with(field->name, "_from_prsr.parser_err") ? PARSER_OUTPUT_ERROR : PARSER_OUTPUT_NONE;
}

void heed_drop_annotation(const Pipe *pipe, AnnotationList annotations) {
    Field *selector = pipe_find_field(pipe, GRESS_INGRESS, INGRESS "mirror_type");
    const Annotation *annotation = annotation_find(annotations, NO_DROP_MIRROR);
    if (selector && annotation)
        PUSH(selector->annotations, CLONE(Annotation, annotation));
}
