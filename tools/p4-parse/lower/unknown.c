// Warns of annotations that have no effect, and refuses those that must have one but cannot.
// pipefit-annotations(7) says what the others do.
#include "lower.h"
#include "pipefit/dependency.h"

// The annotations that Pipefit obeys. These lists have a blank on each side of every name.
static const char OBEYED[] =
    // The language's, and the control plane's.
    " name hidden id brief description defaultonly tableonly optional deprecated controller_header"
    " p4runtime_translation pkginfo platform_property user_annotation command_line"
    " disable_reserved_i2e_drop_implementation"
    // Headers and fields.
    " disable_egress_mirror_io_select_initialization padding flexible pa_alias pa_auto_init_metadata"
    " pa_mutually_exclusive pa_no_init do_not_use_clot pa_no_overlay pa_no_pack pa_solitary"
    // Parsers.
    " default_portmap force_shift max_loop_depth terminate_parsing"
    // Tables.
    " stage ignore_table_dependency placement_priority ternary ways pack immediate use_hash_action"
    " requires_versioning entries_with_ranges dynamic_table_key_masks disable_atomic_modify"
    " idletime_precision idletime_interval idletime_two_way_notification alpm alpm_partitions"
    " alpm_subtrees_per_partition alpm_atcam_exclude_field_msbs atcam_number_partitions atcam_partition_index"
    // Externs and statements.
    " in_hash symmetric min_width lrt_enable lrt_scale adjust_byte_count meter_profile meter_sweep_interval"
    " red yellow green true_egress_accounting selector_max_group_size selector_num_max_groups"
    " selector_enable_scramble ";

// They steer bf-p4c's searches, or let it spend less on something that Pipefit does exactly anyway.
static const char IGNORED[] =
    " noWarn pure noSideEffects atomic match pa_atomic pa_container_size pa_container_type pa_byte_pack"
    " pa_do_not_bridge pa_parser_group_monogress pa_quick_phv_alloc pa_parser_bandwidth_opt"
    " pa_allow_pov_on_mocha pa_prioritize_ara_inits pa_disable_deparse_0_optimization phv_limit critical"
    " reduction_or_group force_immediate max_actions separate_gateway ixbar_group_num dont_unroll dontmerge"
    " no_field_initialization egress_intrinsic_metadata_opt no_gateway_conversion hash_mask random_seed"
    " no_versioning proxy_hash_width proxy_hash_algorithm idletime_per_flow_idletime header_checksum"
    " payload_checksum ";

// Under bf-p4c these change what the switch does.
static const struct {
    const char *name, *advice;
} REFUSED[] = {
    {"gfm_parity_enable", "Pipefit's hashes carry no parity; remove it"},
    {"pre_color", "give the colour as an argument of the meter's execute"},
    {"chain_address",
     "a queue lies in one stage; use one register, or keep its index in a register of its own"},
    {"chain_total_size",
     "a queue lies in one stage; use one register, or keep its index in a register of its own"},
    {"not_extracted_in_egress", "leave the header out of the egress parser"},
    {"override_phase0_table_name", "the table of port metadata goes by its parser's name; remove it"},
    {"override_phase0_action_name",
     "the table of port metadata has no action for a control plane to name; remove it"},
    {"not_parsed", "leave the header out of the parser"},
    {"not_deparsed", "leave the header out of the deparser"},
};

static void check_annotation(const AstAnnotation *annotation) {
    const char *name = annotation->name->text, *word = text_format(" %s ", name);
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++)
        if (text_equal(name, REFUSED[i].name))
            refuse(annotation->pos, "@%s is not supported: %s", name, REFUSED[i].advice);
    if (!strstr(OBEYED, word) && !strstr(IGNORED, word))
        diag_warning(annotation->pos, "unknown-annotation",
                     "@%s means nothing to Pipefit, and is ignored wherever it stands", name);
}

void warn_of_unknown_annotations(void) {
    Map seen = {0};
    FOR_EACH (const AstAnnotation *, annotation, lowering.ast->annotations) {
        const char *name = annotation->name->text;
        if (annotation->is_structured || text_starts_with(name, "__") || map_get(&seen, name))
            continue;
        map_put(&seen, name, (void *)annotation);
        check_annotation(annotation);
    }
}

// How many fields follow the gress, in an annotation that binds them.
static uint32_t subject_count(const char *name) {
    if (text_equal(name, "pa_mutually_exclusive") || text_equal(name, "pa_no_pack") ||
        text_equal(name, "pa_alias"))
        return 2;
    return text_equal(name, "pa_no_init") || text_equal(name, "pa_no_overlay") ||
           text_equal(name, "pa_solitary") || text_equal(name, "do_not_use_clot");
}

static bool finds_its_fields(const Pipe *pipe, const Annotation *annotation) {
    for (uint32_t subject = 0; subject < subject_count(annotation->name); subject++)
        if (!annotated_fields(pipe, annotation, subject).len)
            return false;
    return true;
}

static const char *as_written(const Annotation *annotation) {
    return text_format("@%s(%s)", annotation->name, annotation->source ? annotation->source : "");
}

// Every pipe has the annotation, and it is enough that one has the fields. Only without an alias would the
// program do something else.
void warn_of_unknown_fields(void) {
    Map settled = {0};
    FOR_EACH (const Pipe *, pipe, lowering.module->pipes)
        FOR_EACH (Annotation *, annotation, pipe->annotations)
            if (finds_its_fields(pipe, annotation))
                map_put(&settled, as_written(annotation), annotation);
    FOR_EACH (const Pipe *, pipe, lowering.module->pipes)
        FOR_EACH (Annotation *, annotation, pipe->annotations) {
            const bool is_unknown = !map_get(&settled, as_written(annotation));
            if (is_unknown && text_equal(annotation->name, "pa_alias"))
                refuse(annotation->pos,
                       "@pa_alias needs a gress and two of its fields; mend it, or remove it");
            if (is_unknown)
                diag_warning(annotation->pos, "unknown-field",
                             "@%s names a gress or a field that the program lacks, so it is ignored",
                             annotation->name);
            map_put(&settled, as_written(annotation), annotation);
        }
}

static bool has_table_named(const Pipe *pipe, const char *name) {
    FOR_EACH (const Table *, table, pipe->tables)
        if (dependency_names_table(name, table))
            return true;
    return false;
}

void warn_of_unknown_tables(void) {
    FOR_EACH (const Pipe *, pipe, lowering.module->pipes)
        FOR_EACH (const Table *, table, pipe->tables)
            FOR_EACH (const Annotation *, annotation, table->annotations)
                if (text_equal(annotation->name, "ignore_table_dependency") &&
                    !(annotation->args.len && has_table_named(pipe, annotation->args.at[0])))
                    diag_warning(annotation->pos, "unknown-table",
                                 "%s names no table that the pipe applies, so it is ignored",
                                 as_written(annotation));
}
