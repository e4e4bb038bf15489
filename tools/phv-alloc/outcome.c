// Writes the allocation into the IR, or explains why there is none. Two fields that share bits one after the
// other are safe only if the tables keep their order, so the allocation lists those orderings for mau-alloc.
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
    if (chunks.len > SHOWN_FIELDS)
        PUSH(names, "...");
    const char *problem =
        overflow->overfills_group ? "one MAU group cannot hold" : "no MAU group has room left for";
    if (chunks.len == 1)
        diag_error(field->pos, "no container is left for %s in %s; too many fields are live at once",
                   names.at[0], Gress_name(field->gress));
    else
        diag_error(field->pos, "%s the %u slices that assignments tie together in %s: %s", problem,
                   chunks.len, Gress_name(field->gress), text_join(names, ", "));
    return fields_of(overflow->cluster);
}

static int compare_orderings(const void *left, const void *right) {
    const Ordering *a = *(Ordering *const *)left, *b = *(Ordering *const *)right;
    if (a->after != b->after)
        return COMPARE(a->after->id, b->after->id);
    if (a->before != b->before)
        return COMPARE(a->before->id, b->before->id);
    if (a->is_strict != b->is_strict)
        return COMPARE(b->is_strict, a->is_strict);
    return COMPARE(a->field->id, b->field->id);
}

// Whether the slices are of two fields that one packet may have in the same bits, one after the other.
static bool needs_ordering(const Analysis *analysis, const Slice *a, const Slice *b) {
    const uint32_t shared = (slice_mask(a) | a->scratch) & (slice_mask(b) | b->scratch);
    return shared && a->field != b->field && !fields_exclude(analysis, a->field, b->field);
}

static void add_ordering(const Ordering *ordering, void *orderings) {
    PUSH(*(OrderingList *)orderings, CLONE(Ordering, ordering));
}

// One ordering for each pair of tables: the strict one, if there are both kinds.
static OrderingList overlay_orderings(const Analysis *analysis, const Layout *layout) {
    OrderingList all = {0}, distinct = {0};
    const ContainerList containers = layout_containers(layout);
    FOR_EACH (Container, container, containers) {
        const SliceList slices = layout_container(layout, container);
        FOR_EACH (const Slice *, a, slices)
            for (uint32_t i = 0; i < a_index; i++)
                if (needs_ordering(analysis, a, slices.at[i]))
                    visit_orderings(analysis, a->field, slices.at[i]->field, add_ordering, &all);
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
