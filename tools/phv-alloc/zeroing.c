#include "zeroing.h"

#include "pipefit/expr.h"
#include "pipefit/stmt.h"
#include "survey/places.h"

// Smaller fields share containers, which each further writer would contend for.
enum { LEAST_WIDTH = 8 };

static bool only_starts_as_zero(const Need *need) {
    const Field *field = need->field;
    return is_live_at_start(need) && !need->is_parsed && need->touches.len && !need->is_alone &&
           !need->has_no_overlay && !field->is_intrinsic && field->width >= LEAST_WIDTH;
}

// A header's fields are needed from when it is made valid.
static Set users_of(const Survey *survey, const Need *need) {
    const Set users = tables_touching(survey, need);
    if (need->field->header)
        FOR_EACH (const Table *, table, need_of(survey, need->field->header->valid)->writing_tables)
            set_add(users, table->id);
    return users;
}

static void zero_at(const Survey *survey, Place place, const Need *need) {
    Field *field = need->field;
    const Table *previous = place.first ? place.block->at[place.first - 1]->table : NULL;
    if (!previous || !previous->is_housekeeping || previous->id < survey->table_count) {
        INSERT(*place.block, place.first,
               housekeeping_for(survey, place.block->at[place.first], (StmtList){0}));
        place.first++;
    }
    StmtList *body = &place.block->at[place.first - 1]->table->actions.at[0]->body;
    for (uint32_t lo = 0, end = 0; lo < field->width; lo = ++end) {
        while (end < field->width && set_has(survey->used_bits, need->first_bit + end))
            end++;
        if (end > lo)
            PUSH(*body,
                 stmt_assign(field->pos, expr_field_slice(field, lo, end - lo), expr_number(end - lo, 0)));
    }
}

void add_zeroings(const Survey *survey) {
    FOR_EACH (const Field *, field, survey->pipe->fields) {
        const Need *need = need_of(survey, field);
        if (!only_starts_as_zero(need))
            continue;
        const Set users = users_of(survey, need);
        const bool lasts = need->is_deparsed && !field->header;
        if (first_stage_of(survey, users) > 0)
            zero_at(survey, place_around(survey, field->gress, users, lasts), need);
    }
}

// A container that is cleared for another field may as well be cleared whole.
static bool is_needed(const Survey *survey, const Layout *layout, const Table *zeroing, const Field *field) {
    const SliceList slices = layout_field(layout, field);
    FOR_EACH (const Slice *, slice, slices) {
        const SliceList mates = layout_container(layout, slice->container);
        FOR_EACH (const Slice *, mate, mates) {
            const Need *other = need_of(survey, mate->field);
            if (mate->field != field && (other->is_parsed || CONTAINS(other->writing_tables, zeroing) ||
                                         ((slice_mask(mate) | mate->scratch) & slice_mask(slice))))
                return true;
        }
    }
    return false;
}

static void drop_in(const Survey *survey, const Layout *layout, StmtList *block) {
    for (uint32_t i = block->len; i--;) {
        const Table *table = block->at[i]->table;
        FOR_EACH (Branch *, branch, block->at[i]->branches)
            drop_in(survey, layout, &branch->body);
        if (!table->is_housekeeping)
            continue;
        StmtList kept = {0};
        FOR_EACH (Stmt *, stmt, table->actions.at[0]->body)
            if (stmt->value->op != OP_CONST || is_needed(survey, layout, table, stmt->target->field))
                PUSH(kept, stmt);
        table->actions.at[0]->body = kept;
        if (!kept.len)
            REMOVE_AT(*block, i);
    }
}

void drop_idle_zeroings(const Survey *survey, const Layout *layout) {
    FOR_EACH (Thread *, thread, survey->pipe->threads)
        drop_in(survey, layout, &thread->control);
}
