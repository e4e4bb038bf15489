// Breaks up a cluster that its MAU group cannot hold.
#include "pipefit/expr.h"
#include "placer.h"

static bool touches_unit(const Expr *bits, const Unit *unit) {
    FOR_EACH (const Slice *, slice, unit->slices)
        if (expr_overlaps(bits, expr_field_slice(slice->field, slice->lo, slice->width)))
            return true;
    return false;
}

static void untie_in(const Unit *unit, ClauseList clauses, RepairList *repairs) {
    FOR_EACH (const Clause *, clause, clauses) {
        FOR_EACH (Stmt *, stmt, clause->action->body) {
            const Operands operands = operands_of(stmt);
            FOR_EACH (Expr *, operand, operands)
                if (touches_unit(operand, unit) != touches_unit(stmt->target, unit))
                    PUSH(*repairs, (Repair){REPAIR_OPERAND, clause, stmt, operand,
                                            .why = "too many fields are tied to one MAU group"});
        }
    }
}

// Where no copy ties the cluster, two operations want the unit in different places. Its readers then take it
// through the hash path.
static RepairList untie_readers(const Survey *survey, const Unit *unit) {
    RepairList repairs = {0}, reads = {0};
    FOR_EACH (const Slice *, slice, unit->slices)
        untie_in(unit, need_of(survey, slice->field)->readers, &repairs);
    FOR_EACH (Repair, repair, repairs)
        if (touches_unit(repair.bits, unit))
            PUSH(reads, repair);
    return reads;
}

// Sends the copies of one unit through the hash path, so that it can leave its group: the one that has the
// fewest. The one that found no room counts as having fewer, since in a long chain that cuts off a whole
// group.
RepairList loosening_repairs(const Survey *survey, const Overflow *overflow) {
    enum { STUCK_ADVANTAGE = 3 };
    RepairList best = {0};
    uint32_t least = UINT32_MAX;
    FOR_EACH (const Unit *, unit, overflow->cluster->units) {
        RepairList repairs = {0};
        FOR_EACH (const Slice *, slice, unit->slices) {
            untie_in(unit, need_of(survey, slice->field)->writers, &repairs);
            untie_in(unit, need_of(survey, slice->field)->readers, &repairs);
        }
        bool only_moves = repairs.len;
        FOR_EACH (Repair, repair, repairs)
            only_moves &= repair.stmt->value->op == OP_FIELD;
        const uint32_t cost =
            repairs.len + (unit == overflow->unit && overflow->overfills_group ? 0 : STUCK_ADVANTAGE);
        best = only_moves && cost < least ? repairs : best;
        least = only_moves ? MIN(least, cost) : least;
    }
    return best.len || !overflow->overfills_group ? best : untie_readers(survey, overflow->unit);
}
