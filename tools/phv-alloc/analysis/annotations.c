// What @pa_ annotations and hints add to the fields' needs.
#include "analysis.h"
#include "pipefit/hints.h"

static void relate(Analysis *analysis, FieldList some, FieldList others, bool is_exclusion) {
    FOR_EACH (Field *, a, some) {
        FOR_EACH (Field *, b, others) {
            FieldInfo *first = field_info(analysis, a), *second = field_info(analysis, b);
            if (a == b || (is_exclusion && (a->kind == FIELD_VALID || b->kind == FIELD_VALID)))
                continue;
            PUSH(*(is_exclusion ? &first->exclusive : &first->no_pack), b);
            PUSH(*(is_exclusion ? &second->exclusive : &second->no_pack), a);
        }
    }
}

static void read_annotation(Analysis *analysis, const Annotation *annotation) {
    const char *name = annotation->name;
    const bool is_exclusion = text_equal(name, "pa_mutually_exclusive"),
               is_no_init = text_equal(name, "pa_no_init");
    const bool is_no_overlay = text_equal(name, "pa_no_overlay"),
               is_solitary = text_equal(name, "pa_solitary");
    if (is_exclusion || text_equal(name, "pa_no_pack"))
        relate(analysis, annotated_fields(analysis->pipe, annotation, 0),
               annotated_fields(analysis->pipe, annotation, 1), is_exclusion);
    if (!is_no_init && !is_no_overlay && !is_solitary)
        return;
    const FieldList fields = annotated_fields(analysis->pipe, annotation, 0);
    FOR_EACH (const Field *, field, fields) {
        FieldInfo *info = field_info(analysis, field);
        info->has_no_init |= is_no_init && field->kind != FIELD_VALID && !field->is_intrinsic;
        info->has_no_overlay |= is_no_overlay;
        info->is_solitary |= is_solitary;
    }
}

static void read_hint(Analysis *analysis, const Hint *hint) {
    if (!text_equal(hint_tool(hint->kind), "phv-alloc"))
        return;
    const FieldList fields = hint_fields(hint, analysis->pipe);
    if (hint->kind == HINT_KEEP_APART)
        relate(analysis, fields, fields, false);
    FOR_EACH (Field *, field, fields) {
        FieldInfo *info = field_info(analysis, field);
        info->has_no_overlay |= hint->kind == HINT_NO_OVERLAY;
        info->is_packed_tightly |= hint->kind == HINT_PACK;
        if (hint->kind == HINT_ALIGN)
            info->aligned_with = fields.at[0];
        if (hint->kind == HINT_CONTAINER_SIZE)
            info->preferred_sizes = hint->number;
    }
}

void read_annotations(Analysis *analysis, HintList hints) {
    FOR_EACH (const Annotation *, annotation, analysis->pipe->annotations)
        read_annotation(analysis, annotation);
    FOR_EACH (const Hint *, hint, hints)
        read_hint(analysis, hint);
}
