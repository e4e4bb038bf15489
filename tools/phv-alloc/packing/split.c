// Splits a cluster that no MAU group can hold. A move that goes through the hash path no longer needs its two
// sides in one group, so this looks for the chunk that the fewest moves connect to the rest, and reroutes
// those.
#include "packer.h"
#include "pipefit/expr.h"

static bool overlaps_chunk(const Expr *bits, const Chunk *chunk) {
    FOR_EACH (const Slice *, slice, chunk->slices)
        if (expr_overlaps(bits, expr_field_slice(slice->field, slice->lo, slice->width)))
            return true;
    return false;
}

// Asks for a copy at each operand that connects the chunk with something outside it.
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

// The last resort, when no chunk is connected by moves alone. Two operations then want the chunk in different
// places, and its readers take it through the hash path.
static RepairList copy_for_readers(const Analysis *analysis, const Chunk *chunk) {
    RepairList repairs = {0}, reads = {0};
    FOR_EACH (const Slice *, slice, chunk->slices)
        add_crossing_copies(chunk, field_info(analysis, slice->field)->readers, &repairs);
    FOR_EACH (Repair, repair, repairs)
        if (overlaps_chunk(repair.bits, chunk))
            PUSH(reads, repair);
    return reads;
}

// The chunk that found no room is favoured, since in a long chain of moves that cuts off a whole group.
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
        const bool is_stuck = chunk == overflow->chunk && overflow->overfills_group;
        const uint32_t cost = repairs.len + (is_stuck ? 0 : STUCK_ADVANTAGE);
        if (only_moves && cost < least) {
            best = repairs;
            least = cost;
        }
    }
    if (!best.len && overflow->overfills_group)
        return copy_for_readers(analysis, overflow->chunk);
    return best;
}
