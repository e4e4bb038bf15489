#include "outcome.h"

#include "pipefit/diag.h"
#include "pipefit/expr.h"

enum { SHOWN_FIELDS = 6 };

const char *chunk_text(const Chunk *chunk) {
    const Slice *slice = chunk->slices.at[0];
    return expr_text(expr_field_slice(slice->field, slice->lo, slice->width), NULL);
}

static FieldList fields_of(const Cluster *cluster) {
    FieldList fields = {0};
    FOR_EACH (const Chunk *, chunk, cluster->chunks)
        FOR_EACH (const Slice *, slice, chunk->slices)
            PUSH_UNIQUE(fields, slice->field);
    return fields;
}

FieldList explain_overflow(const Overflow *overflow) {
    const Field *field = overflow->chunk->slices.at[0]->field;
    const ChunkList chunks = overflow->cluster->chunks;
    TextList names = {0};
    for (uint32_t i = 0; i < chunks.len && i < SHOWN_FIELDS; i++)
        PUSH(names, chunk_text(chunks.at[i]));
    if (chunks.len == 1)
        diag_error(field->pos, "no container is left for %s in %s; too many fields are live at once",
                   names.at[0], Gress_name(field->gress));
    else
        diag_error(field->pos, "%s the %u slices that assignments tie together in %s: %s%s",
                   overflow->overfills_group ? "one MAU group cannot hold" : "no MAU group has room left for",
                   chunks.len, Gress_name(field->gress), text_join(names, ", "),
                   chunks.len > SHOWN_FIELDS ? ", ..." : "");
    return fields_of(overflow->cluster);
}

static int compare_orderings(const void *left, const void *right) {
    const Ordering *a = *(Ordering *const *)left, *b = *(Ordering *const *)right;
    if (a->after != b->after || a->before != b->before)
        return a->after != b->after ? COMPARE(a->after->id, b->after->id)
                                    : COMPARE(a->before->id, b->before->id);
    return a->is_strict != b->is_strict ? COMPARE(b->is_strict, a->is_strict)
                                        : COMPARE(a->field->id, b->field->id);
}

static OrderingList overlay_orderings(const Analysis *analysis, const Layout *layout) {
    OrderingList all = {0}, distinct = {0};
    const ContainerList containers = layout_containers(layout);
    FOR_EACH (Container, container, containers) {
        const SliceList slices = layout_container(layout, container);
        FOR_EACH (const Slice *, a, slices)
            for (uint32_t i = 0; i < a_index; i++)
                if (((slice_mask(a) | a->scratch) & (slice_mask(slices.at[i]) | slices.at[i]->scratch)) &&
                    a->field != slices.at[i]->field &&
                    !fields_exclude(analysis, a->field, slices.at[i]->field))
                    add_orderings(analysis, a->field, slices.at[i]->field, &all);
    }
    SORT(all, compare_orderings);
    FOR_EACH (Ordering *, ordering, all)
        if (!distinct.len || LAST(distinct)->before != ordering->before ||
            LAST(distinct)->after != ordering->after)
            PUSH(distinct, ordering);
    return distinct;
}

Allocation *allocation_of(const Analysis *analysis, const Layout *layout) {
    Allocation *allocation = MAKE(Allocation, .orderings = overlay_orderings(analysis, layout));
    FOR_EACH (const Field *, field, analysis->pipe->fields)
        APPEND(allocation->slices, layout_field(layout, field));
    return allocation;
}
