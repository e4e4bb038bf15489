// If-conversion: flattens a control, with its tables' actions, into one list of steps in the order of the
// source. Each step has a guard, which is its path predicate. The queries here look only at the shape of the
// guards; exclusion.c looks at what they test.
#include "steps.h"

static void add_step(Steps *steps, Stmt *stmt, const Guard *guard, const Guard *action) {
    const Step *step = MAKE(Step, stmt, guard, steps->all.len, action);
    const ExprList targets = stmt_targets(stmt);
    PUSH(steps->all, step);
    FOR_EACH (const Expr *, target, targets)
        PUSH(steps->writes[target->field->id], step);
    if (stmt->kind == STMT_EXIT)
        PUSH(steps->exits, step);
}

static void add_steps(Steps *steps, StmtList stmts, const Guard *guard, const Guard *action);

static void add_apply(Steps *steps, Stmt *apply, const Guard *guard) {
    const uint32_t time = steps->all.len;
    add_step(steps, apply, guard, NULL);
    FOR_EACH (const Action *, action, apply->table->actions) {
        const Guard *chosen = MAKE(Guard, guard, GUARD_ACTION, apply, action_index, time);
        add_steps(steps, action->body, chosen, chosen);
        if (action->exits)
            add_step(steps, MAKE(Stmt, .kind = STMT_EXIT), chosen, chosen);
    }
    FOR_EACH (const Branch *, branch, apply->branches)
        add_steps(steps, branch->body, MAKE(Guard, guard, GUARD_BRANCH, apply, branch_index, time), NULL);
}

static void add_steps(Steps *steps, StmtList stmts, const Guard *guard, const Guard *action) {
    FOR_EACH (Stmt *, stmt, stmts) {
        const uint32_t time = steps->all.len;
        switch (stmt->kind) {
        case STMT_APPLY: add_apply(steps, stmt, guard); break;
        case STMT_BLOCK: add_steps(steps, stmt->body, guard, action); break;
        case STMT_IF:
            add_steps(steps, stmt->body, MAKE(Guard, guard, GUARD_CONDITION, stmt, 1, time), action);
            add_steps(steps, stmt->otherwise, MAKE(Guard, guard, GUARD_CONDITION, stmt, 0, time), action);
            break;
        default: add_step(steps, stmt, guard, action);
        }
    }
}

Steps *steps_of(Module *module, const Pipe *pipe, const Thread *thread) {
    Steps *steps = MAKE(Steps, module, thread, .writes = NEW_ARRAY(StepList, pipe->fields.len),
                        .provers = NEW_ARRAY(struct Prover *, PROOF_EFFORTS));
    add_steps(steps, thread->control, NULL, NULL);
    return steps;
}

static bool is_within(const Guard *inner, const Guard *outer) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

bool steps_are_nested(const Step *a, const Step *b) {
    return is_within(a->guard, b->guard) || is_within(b->guard, a->guard);
}

// Whether the two lie under different guards of one decision. With `alike`, the guards must be of one kind.
static bool diverge(const Step *a, const Step *b, bool alike) {
    for (const Guard *first = a->guard; first; first = first->parent)
        for (const Guard *second = b->guard; second; second = second->parent)
            if (first != second && first->decision == second->decision && first->time == second->time &&
                (!alike || first->kind == second->kind))
                return true;
    return false;
}

bool steps_are_alternatives(const Step *a, const Step *b) {
    return diverge(a, b, true);
}

bool steps_follow_in_flow(const Steps *steps, const Step *first, const Step *second) {
    FOR_EACH (const Step *, exit, steps->exits)
        if (exit->time > first->time && exit->time < second->time && steps_are_nested(first, exit))
            return false;
    return !diverge(first, second, false);
}
