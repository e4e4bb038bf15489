// What @pa_ annotations and hints add to the fields' needs.
#include "pipefit/hints.h"
#include "survey.h"

static void relate(Survey *survey, FieldList some, FieldList others, bool is_exclusion) {
    FOR_EACH (Field *, a, some) {
        FOR_EACH (Field *, b, others) {
            Need *first = need_of(survey, a), *second = need_of(survey, b);
            if (a == b || (is_exclusion && (a->kind == FIELD_VALID || b->kind == FIELD_VALID)))
                continue;
            PUSH(*(is_exclusion ? &first->exclusive : &first->apart), b);
            PUSH(*(is_exclusion ? &second->exclusive : &second->apart), a);
        }
    }
}

static void read_annotation(Survey *survey, const Annotation *annotation) {
    const char *name = annotation->name;
    const bool is_exclusion = text_equal(name, "pa_mutually_exclusive"),
               is_no_init = text_equal(name, "pa_no_init");
    const bool is_no_overlay = text_equal(name, "pa_no_overlay"),
               is_solitary = text_equal(name, "pa_solitary");
    if (is_exclusion || text_equal(name, "pa_no_pack"))
        relate(survey, annotated_fields(survey->pipe, annotation, 0),
               annotated_fields(survey->pipe, annotation, 1), is_exclusion);
    if (!is_no_init && !is_no_overlay && !is_solitary)
        return;
    const FieldList fields = annotated_fields(survey->pipe, annotation, 0);
    FOR_EACH (const Field *, field, fields) {
        Need *need = need_of(survey, field);
        need->has_no_init |= is_no_init && field->kind != FIELD_VALID && !field->is_intrinsic;
        need->has_no_overlay |= is_no_overlay;
        need->is_solitary |= is_solitary;
    }
}

static void read_hint(Survey *survey, const Hint *hint) {
    if (hint->kind > HINT_CONTAINER_SIZE)
        return;
    const FieldList fields = hint_fields(hint, survey->pipe);
    if (hint->kind == HINT_KEEP_APART)
        relate(survey, fields, fields, false);
    FOR_EACH (Field *, field, fields) {
        Need *need = need_of(survey, field);
        need->has_no_overlay |= hint->kind == HINT_NO_OVERLAY;
        need->is_packed_tightly |= hint->kind == HINT_PACK;
        if (hint->kind == HINT_ALIGN)
            need->aligned_with = fields.at[0];
        if (hint->kind == HINT_CONTAINER_SIZE)
            need->wished_sizes = hint->number;
    }
}

void read_annotations(Survey *survey, HintList hints) {
    FOR_EACH (const Annotation *, annotation, survey->pipe->annotations)
        read_annotation(survey, annotation);
    FOR_EACH (const Hint *, hint, hints)
        read_hint(survey, hint);
}
