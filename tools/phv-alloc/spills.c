// Inserts spill code. packing/spill_sites.c has chosen the containers. For each, this adds a table that saves
// the evicted slices to the dark container before the first use of a borrower, and one that restores them
// after the last.
#include "spills.h"

#include "pipefit/expr.h"
#include "pipefit/stmt.h"

// The saves and restores of all the spills that span the same statements. They share two tables.
typedef struct {
    StmtList *block;
    const Stmt *first, *last;
    StmtList saves, restores;
} SpillMoves;
typedef LIST_OF(SpillMoves) SpillMovesList;

static SpillMoves *moves_for(SpillMovesList *all, Region region) {
    const SpillMoves wanted = {region.block, region.block->at[region.first],
                               .last = region.block->at[region.end - 1]};
    for (SpillMoves *moves = all->at; moves < all->at + all->len; moves++)
        if (moves->first == wanted.first && moves->last == wanted.last)
            return moves;
    PUSH(*all, wanted);
    return &LAST(*all);
}

static void add_moves(const Analysis *analysis, Layout *layout, const Spill *spill, SpillMoves *moves) {
    FOR_EACH (const Slice *, victim, spill->evicted) {
        const Pos pos = victim->field->pos;
        Field *saved = pipe_add_field(analysis->pipe, victim->field->gress, FIELD_TEMPORARY,
                                      text_format("%s" SPILL_MARK, victim->field->name), victim->width, pos);
        Expr *bits = expr_field_slice(victim->field, victim->lo, victim->width);
        layout_add(layout, MAKE(Slice, saved, .width = victim->width, .container = spill->dark,
                                .offset = victim->offset));
        PUSH(moves->saves, stmt_assign(pos, expr_field(saved), bits));
        PUSH(moves->restores, stmt_assign(pos, bits, expr_field(saved)));
    }
}

void add_spill_moves(const Analysis *analysis, Layout *layout, SpillList spills) {
    SpillMovesList all = {0};
    FOR_EACH (const Spill *, spill, spills) {
        const Gress gress = spill->evicted.at[0]->field->gress;
        const Region region = region_around(analysis, gress, spill->users, false);
        add_moves(analysis, layout, spill, moves_for(&all, region));
    }
    FOR_EACH (SpillMoves, moves, all) {
        INSERT(*moves.block, (uint32_t)INDEX_OF(*moves.block, moves.first),
               housekeeping_for(analysis, moves.first, moves.saves));
        INSERT(*moves.block, (uint32_t)INDEX_OF(*moves.block, moves.last) + 1,
               housekeeping_for(analysis, moves.last, moves.restores));
    }
}
