// Applies the @pa_ annotations and the hints about fields to the fields' constraints.
#include "analysis.h"
#include "pipefit/hints.h"

// Validity flags are left out, since the deparser reads them all in every packet.
static void mark_exclusive(Analysis *analysis, FieldList some, FieldList others) {
    FOR_EACH (Field *, a, some) {
        FOR_EACH (Field *, b, others) {
            if (a == b || a->kind == FIELD_VALID || b->kind == FIELD_VALID)
                continue;
            PUSH(field_info(analysis, a)->exclusive, b);
            PUSH(field_info(analysis, b)->exclusive, a);
        }
    }
}

static void mark_no_pack(Analysis *analysis, FieldList some, FieldList others) {
    FOR_EACH (Field *, a, some) {
        FOR_EACH (Field *, b, others) {
            if (a == b)
                continue;
            PUSH(field_info(analysis, a)->no_pack, b);
            PUSH(field_info(analysis, b)->no_pack, a);
        }
    }
}

static void read_annotation(Analysis *analysis, const Annotation *annotation) {
    const char *name = annotation->name;
    const Pipe *pipe = analysis->pipe;
    if (text_equal(name, "pa_mutually_exclusive"))
        mark_exclusive(analysis, annotated_fields(pipe, annotation, 0),
                       annotated_fields(pipe, annotation, 1));
    if (text_equal(name, "pa_no_pack"))
        mark_no_pack(analysis, annotated_fields(pipe, annotation, 0), annotated_fields(pipe, annotation, 1));
    const bool is_no_init = text_equal(name, "pa_no_init");
    const bool is_no_overlay = text_equal(name, "pa_no_overlay");
    const bool is_solitary = text_equal(name, "pa_solitary");
    if (!is_no_init && !is_no_overlay && !is_solitary)
        return;
    const FieldList fields = annotated_fields(pipe, annotation, 0);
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
        mark_no_pack(analysis, fields, fields);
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
