// How many bits a table's hashes and random numbers take shows only once their containers are known.
#include "pipefit/expr.h"
#include "pipefit/image.h"
#include "pipefit/instruction.h"
#include "placer.h"

static bool takes_signal(const Stmt *stmt) {
    return expr_contains_op(stmt->value, OP_HASH) || expr_contains_op(stmt->value, OP_RESULT);
}

static void add_signals(const Layout *layout, const Clause *clause, SlotNeedList *needs) {
    StmtList takers = {0};
    FOR_EACH (Stmt *, stmt, clause->action->body)
        if (takes_signal(stmt))
            PUSH(takers, stmt);
    const ContainerList targets = clause_targets(layout, takers);
    FOR_EACH (Container, target, targets) {
        const char *why;
        const Instruction *instruction = instruction_for(layout, clause->action->body, target, &why);
        const SlotNeed *need =
            instruction && instruction->first ? slot_need(instruction, needs->len, clause->id) : NULL;
        if (need && need_is_signal(need))
            PUSH(*needs, need);
    }
}

// A hash can be taken in another table. Failing that, a target of its own asks the least of a result.
static Repair relief_for(const Layout *layout, const Clause *clause, Container container) {
    Repair repair = {REPAIR_TARGET, clause,
                     .why = "its table's hashes and random numbers overfill the immediate path"};
    FOR_EACH (Stmt *, stmt, clause->action->body) {
        const ContainerList targets =
            takes_signal(stmt) ? clause_targets(layout, (StmtList){&stmt, 1, 1}) : (ContainerList){0};
        FOR_EACH (Container, target, targets)
            repair.stmt = target == container ? stmt : repair.stmt;
    }
    repair.kind = expr_contains_op(repair.stmt->value, OP_HASH) ? REPAIR_HASH : REPAIR_TARGET;
    return repair;
}

void check_signals(const Placer *placer, RepairList *repairs) {
    const ClauseList clauses = placer->survey->clauses;
    SlotNeedList needs = {0};
    for (uint32_t i = 1; i < clauses.len; i++) {
        add_signals(placer->layout, clauses.at[i], &needs);
        if (i + 1 < clauses.len && clauses.at[i + 1]->table == clauses.at[i]->table)
            continue;
        const SlotNeed *left_over = needs.len ? seat_signals(needs).left_over : NULL;
        if (left_over)
            PUSH(*repairs,
                 relief_for(placer->layout, clauses.at[left_over->action], left_over->instruction->target));
        needs.len = 0;
    }
}
