// Metadata initialisation. Containers start as zero, so a field that may be read before it is written is live
// from the parser on. Assigning it zero just before its first use shortens that live range, and other fields
// can then use its bits earlier in the pipeline.
//
// add_initialisations inserts such an assignment for every field that could gain. After packing,
// drop_needless_initialisations removes those that no overlay relies on.
#include "initialise.h"

#include "analysis/regions.h"
#include "pipefit/expr.h"
#include "pipefit/stmt.h"

// Smaller fields share containers, which each further writer would contend for.
enum { LEAST_WIDTH = 8 };

// Whether the field is live at the start for nothing but its zero, and may be overlaid.
static bool only_starts_as_zero(const FieldInfo *info) {
    const Field *field = info->field;
    return is_live_at_start(info) && !info->is_parsed && info->uses.len && !info->is_alone &&
           !info->has_no_overlay && !field->is_intrinsic && field->width >= LEAST_WIDTH;
}

// A header's fields are needed from when it is made valid.
static Set users_of(const Analysis *analysis, const FieldInfo *info) {
    const Set users = tables_using(analysis, info);
    if (info->field->header)
        FOR_EACH (const Table *, table, field_info(analysis, info->field->header->valid)->writing_tables)
            set_add(users, table->id);
    return users;
}

// Clears the field's used bits before the region. Fields that are cleared at one point share a table.
static void zero_at(const Analysis *analysis, Region region, const FieldInfo *info) {
    Field *field = info->field;
    const Table *previous = region.first ? region.block->at[region.first - 1]->table : NULL;
    if (!previous || !previous->is_housekeeping || previous->id < analysis->table_count) {
        INSERT(*region.block, region.first,
               housekeeping_for(analysis, region.block->at[region.first], (StmtList){0}));
        region.first++;
    }
    StmtList *body = &region.block->at[region.first - 1]->table->actions.at[0]->body;
    for (uint32_t lo = 0, end = 0; lo < field->width; lo = ++end) {
        while (end < field->width && set_has(analysis->used_bits, info->first_bit + end))
            end++;
        if (end > lo)
            PUSH(*body,
                 stmt_assign(field->pos, expr_field_slice(field, lo, end - lo), expr_number(end - lo, 0)));
    }
}

void add_initialisations(const Analysis *analysis) {
    FOR_EACH (const Field *, field, analysis->pipe->fields) {
        const FieldInfo *info = field_info(analysis, field);
        if (!only_starts_as_zero(info))
            continue;
        const Set users = users_of(analysis, info);
        const bool reaches_deparser = info->is_deparsed && !field->header;
        if (first_stage_of(analysis, users) > 0)
            zero_at(analysis, region_around(analysis, field->gress, users, reaches_deparser), info);
    }
}

// Whether the field's container may hold something other than zero by then. A container that is cleared for
// another field may as well be cleared whole.
static bool is_needed(const Analysis *analysis, const Layout *layout, const Table *initialiser,
                      const Field *field) {
    const SliceList slices = layout_field(layout, field);
    FOR_EACH (const Slice *, slice, slices) {
        const SliceList mates = layout_container(layout, slice->container);
        FOR_EACH (const Slice *, mate, mates) {
            const FieldInfo *other = field_info(analysis, mate->field);
            if (mate->field != field && (other->is_parsed || CONTAINS(other->writing_tables, initialiser) ||
                                         ((slice_mask(mate) | mate->scratch) & slice_mask(slice))))
                return true;
        }
    }
    return false;
}

static void drop_in(const Analysis *analysis, const Layout *layout, StmtList *block) {
    for (uint32_t i = block->len; i--;) {
        const Table *table = block->at[i]->table;
        FOR_EACH (Branch *, branch, block->at[i]->branches)
            drop_in(analysis, layout, &branch->body);
        if (!table->is_housekeeping)
            continue;
        StmtList kept = {0};
        FOR_EACH (Stmt *, stmt, table->actions.at[0]->body)
            if (stmt->value->op != OP_CONST || is_needed(analysis, layout, table, stmt->target->field))
                PUSH(kept, stmt);
        table->actions.at[0]->body = kept;
        if (!kept.len)
            REMOVE_AT(*block, i);
    }
}

void drop_needless_initialisations(const Analysis *analysis, const Layout *layout) {
    FOR_EACH (Thread *, thread, analysis->pipe->threads)
        drop_in(analysis, layout, &thread->control);
}
