// Breaks up a cluster that its MAU group cannot hold.
#include "packer.h"
#include "pipefit/expr.h"

static bool overlaps_chunk(const Expr *bits, const Chunk *chunk) {
    FOR_EACH (const Slice *, slice, chunk->slices)
        if (expr_overlaps(bits, expr_field_slice(slice->field, slice->lo, slice->width)))
            return true;
    return false;
}

static void add_crossing_copies(const Chunk *chunk, ClauseList clauses, RepairList *repairs) {
    FOR_EACH (const Clause *, clause, clauses) {
        FOR_EACH (Stmt *, stmt, clause->action->body) {
            const Operands operands = operands_of(stmt);
            FOR_EACH (Expr *, operand, operands)
                if (overlaps_chunk(operand, chunk) != overlaps_chunk(stmt->target, chunk))
                    PUSH(*repairs, (Repair){REPAIR_OPERAND, clause, stmt, operand,
                                            .why = "too many fields are tied to one MAU group"});
        }
    }
}

// Where no copy ties the cluster, two operations want the chunk in different places. Its readers then take it
// through the hash path.
static RepairList copy_for_readers(const Analysis *analysis, const Chunk *chunk) {
    RepairList repairs = {0}, reads = {0};
    FOR_EACH (const Slice *, slice, chunk->slices)
        add_crossing_copies(chunk, field_info(analysis, slice->field)->readers, &repairs);
    FOR_EACH (Repair, repair, repairs)
        if (overlaps_chunk(repair.bits, chunk))
            PUSH(reads, repair);
    return reads;
}

// Sends the copies of one chunk through the hash path, so that it can leave its group: the one that has the
// fewest. The one that found no room counts as having fewer, since in a long chain that cuts off a whole
// group.
RepairList splitting_repairs(const Analysis *analysis, const Overflow *overflow) {
    enum { STUCK_ADVANTAGE = 3 };
    RepairList best = {0};
    uint32_t least = UINT32_MAX;
    FOR_EACH (const Chunk *, chunk, overflow->cluster->chunks) {
        RepairList repairs = {0};
        FOR_EACH (const Slice *, slice, chunk->slices) {
            add_crossing_copies(chunk, field_info(analysis, slice->field)->writers, &repairs);
            add_crossing_copies(chunk, field_info(analysis, slice->field)->readers, &repairs);
        }
        bool only_moves = repairs.len;
        FOR_EACH (Repair, repair, repairs)
            only_moves &= repair.stmt->value->op == OP_FIELD;
        const uint32_t cost =
            repairs.len + (chunk == overflow->chunk && overflow->overfills_group ? 0 : STUCK_ADVANTAGE);
        best = only_moves && cost < least ? repairs : best;
        least = only_moves ? MIN(least, cost) : least;
    }
    return best.len || !overflow->overfills_group ? best : copy_for_readers(analysis, overflow->chunk);
}
