// How much of a table's immediate path its hashes, random numbers and constants take shows only once their
// containers are known.
#include "pipefit/clause.h"
#include "pipefit/expr.h"
#include "pipefit/image.h"
#include "pipefit/instruction.h"
#include "placer.h"

static bool takes_signal(const Stmt *stmt) {
    return expr_contains_op(stmt->value, OP_HASH) || expr_contains_op(stmt->value, OP_RESULT);
}

// NULL if the container's instruction takes no data.
static const SlotNeed *need_at(const Layout *layout, const Clause *clause, Container target, uint32_t index) {
    const char *why;
    const Instruction *instruction = instruction_for(layout, clause->action->body, target, &why);
    const bool takes_data = instruction && instruction->first && instruction->first->kind == SOURCE_DATA;
    return takes_data ? slot_need(instruction, index, clause->id) : NULL;
}

static void add_signals(const Layout *layout, const Clause *clause, SlotNeedList *needs) {
    StmtList takers = {0};
    FOR_EACH (Stmt *, stmt, clause->action->body)
        if (takes_signal(stmt))
            PUSH(takers, stmt);
    const ContainerList targets = clause_targets(layout, takers);
    FOR_EACH (Container, target, targets) {
        const SlotNeed *need = need_at(layout, clause, target, needs->len);
        if (need && need_is_signal(need))
            PUSH(*needs, need);
    }
}

static bool writes_container(const Layout *layout, Stmt *stmt, Container container) {
    const ContainerList targets = clause_targets(layout, (StmtList){&stmt, 1, 1});
    FOR_EACH (Container, target, targets)
        if (target == container)
            return true;
    return false;
}

// A hash can be taken in another table. Failing that, a target of its own asks the least of a result.
static Repair relief_for(const Layout *layout, const Clause *clause, Container container) {
    Repair repair = {REPAIR_TARGET, clause,
                     .why = "its table's hashes and random numbers overfill the immediate path"};
    FOR_EACH (Stmt *, stmt, clause->action->body)
        if (takes_signal(stmt) && writes_container(layout, stmt, container))
            repair.stmt = stmt;
    repair.kind = expr_contains_op(repair.stmt->value, OP_HASH) ? REPAIR_HASH : REPAIR_TARGET;
    return repair;
}

// A keyless table that hashes has no entry for its data, so all of that shares the immediate path.
static bool has_only_immediates(const Clause *clause) {
    bool hashes = false;
    FOR_EACH (const Stmt *, stmt, clause->action->body)
        hashes |= needs_hit_path(stmt);
    return hashes && !clause->table->keys.len;
}

static bool seat_data(Image image, const SlotNeed *need) {
    uint64_t codes[2 * IMMEDIATE_BITS];
    Spot spot;
    Seat seat;
    need_codes(need, NULL, codes);
    const bool fits = image_plain_spot(image, need, codes, &spot, &seat);
    if (fits)
        image_write(image, need, codes, spot);
    return fits;
}

static Expr *constant_operand(Expr *value) {
    if (value->op == OP_CONST)
        return value;
    FOR_EACH (Expr *, arg, value->args)
        if (arg->op == OP_CONST && arg->width == value->width && value->op != OP_HASH)
            return arg;
    return NULL;
}

static void move_constants(const Layout *layout, const Clause *clause, Container target,
                           RepairList *repairs) {
    FOR_EACH (Stmt *, stmt, clause->action->body)
        if (stmt->kind == STMT_ASSIGN && !takes_signal(stmt) && !expr_contains_op(stmt->value, OP_PARAM) &&
            writes_container(layout, stmt, target))
            PUSH(*repairs, (Repair){REPAIR_CONSTANT, clause, stmt, constant_operand(stmt->value),
                                    .why = "its table's hashes and constants overfill the immediate path"});
}

// In the order of the instructions, as mau-alloc has them.
static void check_constants(const Layout *layout, const Clause *clause, Image image, RepairList *repairs) {
    const ContainerList targets = clause_targets(layout, clause->action->body);
    FOR_EACH (Container, target, targets) {
        const SlotNeed *need = need_at(layout, clause, target, 0);
        if (need && !need_is_signal(need) && !seat_data(image, need))
            move_constants(layout, clause, target, repairs);
    }
}

void check_signals(const Placer *placer, RepairList *repairs) {
    const ClauseList clauses = placer->survey->clauses;
    SlotNeedList needs = {0};
    for (uint32_t i = 1; i < clauses.len; i++) {
        add_signals(placer->layout, clauses.at[i], &needs);
        if (i + 1 < clauses.len && clauses.at[i + 1]->table == clauses.at[i]->table)
            continue;
        const Clause *fallback = clauses.at[placer->survey->first_clause[clauses.at[i]->table->id] +
                                            clauses.at[i]->table->default_action];
        const bool is_tight = has_only_immediates(fallback);
        const Seating seating = needs.len || is_tight ? seat_signals(needs) : (Seating){0};
        const SlotNeed *left_over = seating.left_over;
        if (left_over)
            PUSH(*repairs,
                 relief_for(placer->layout, clauses.at[left_over->action], left_over->instruction->target));
        else if (is_tight)
            check_constants(placer->layout, fallback, seating.image, repairs);
        needs.len = 0;
    }
}
