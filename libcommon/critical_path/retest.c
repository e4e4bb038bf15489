// Branch correlation. `if (c) f = 1; ... if (f)` takes two stages, and `if (c) f = 1; ... if (c)` takes one.
// A symbolic walk from the start of the control to the gateway finds its outcome as a formula of the earlier
// conditions. That works if only constants are written to the field, and those conditions keep their values.
//
// A table's outcome cannot be tested again. Where that decides the gateway, the gateway's sides move into the
// table's branches, which is jump threading.
#include "rewrites.h"

#include "pipefit/gateway.h"
#include "pipefit/rules.h"

enum { LARGEST_RETESTED_CONDITION = 32 };

// The outcome at a point is what the gateway's condition would give if the field were not written again. It
// is NULL if that is unknown.
typedef struct {
    const Analysis *analysis;
    Table *gateway;
    Field *field;
    const Table *goal; // of the walk
    Expr *outcome;     // at the goal, once the walk has come there
    bool has_arrived;
} Retester;

static Expr *read_constant(Expr *expr, void *context) {
    const Stmt *write = context;
    if (expr->op == OP_FIELD && expr->field == write->target->field)
        return expr_slice(write->value, expr->lo, expr->width);
    return simplify_node(expr);
}

static Expr *outcome_for(const Retester *retester, Expr *constant) {
    return expr_rewrite(retester->gateway->condition, read_constant,
                        &(Stmt){.target = expr_field(retester->field), .value = constant});
}

static Expr *after_table(const Retester *retester, const Table *table, Expr *outcome) {
    FOR_EACH (Access, access, retester->analysis->graph->links[table->id].accesses) {
        if (access.kind != ACCESS_WRITE || access.bits->field != retester->field)
            continue;
        const bool is_known = access.action == fixed_action(table) &&
                              access.bits->width == retester->field->width && access.stmt->value &&
                              access.stmt->value->op == OP_CONST;
        return is_known ? outcome_for(retester, access.stmt->value) : NULL;
    }
    return outcome;
}

static Expr *after_fork(const Retester *retester, const Table *fork, Expr *if_true, Expr *if_false) {
    Table *writer;
    if (if_true == if_false)
        return if_true;
    if (!if_true || !if_false)
        return NULL;
    if (!fork->condition ||
        write_between(retester->analysis, fork, retester->gateway, fork->condition, &writer))
        return NULL;
    Expr *outcome = simple_binary(OP_OR, simple_binary(OP_AND, fork->condition, if_true),
                                  simple_binary(OP_AND, simple_unary(OP_NOT, fork->condition), if_false));
    return expr_size(outcome, LARGEST_RETESTED_CONDITION) < LARGEST_RETESTED_CONDITION ? outcome : NULL;
}

static Expr *walk(Retester *retester, StmtList applies, Expr *outcome) {
    FOR_EACH (const Stmt *, apply, applies) {
        if (apply->table == retester->goal) {
            retester->outcome = outcome;
            retester->has_arrived = true;
        }
        if (retester->has_arrived)
            break;
        outcome = after_table(retester, apply->table, outcome);
        Expr *const before = outcome;
        if (apply->table->condition) {
            Expr *if_true = walk(retester, body_on(apply, true), before);
            outcome =
                after_fork(retester, apply->table, if_true, walk(retester, body_on(apply, false), before));
            continue;
        }
        FOR_EACH (const Branch *, branch, apply->branches)
            if (walk(retester, branch->body, before) != before)
                outcome = NULL;
    }
    return outcome;
}

static bool starts_as_zero(const Pipe *pipe, const Field *field) {
    FOR_EACH (const State *, state, pipe->states)
        FOR_EACH (const Stmt *, stmt, state->body)
            if ((stmt->target && stmt->target->field == field) ||
                (stmt->results.len && stmt->results.at[0]->field == field))
                return false;
    return (field->kind == FIELD_METADATA || field->kind == FIELD_VALID) && !field->is_intrinsic;
}

// What the gateway's condition would give on arrival at `goal`.
static Expr *outcome_at(Retester *retester, const Table *goal) {
    const Pipe *pipe = retester->analysis->pipe;
    Expr *at_start = NULL;
    if (starts_as_zero(pipe, retester->field))
        at_start = outcome_for(retester, expr_number(retester->field->width, 0));
    retester->goal = goal;
    walk(retester, pipe_thread(pipe, goal->gress)->control, at_start);
    retester->has_arrived = false;
    return retester->outcome;
}

static bool tests_constant_write(const Analysis *analysis, const Dependency *link) {
    return link->kind == DEPEND_MATCH && link->after->condition && fixed_action(link->before) &&
           analysis->sites[link->after->id].list;
}

bool retest_link(const Analysis *analysis, const Dependency *link) {
    Table *gateway = link->after;
    if (!tests_constant_write(analysis, link))
        return false;
    Retester retester = {analysis, gateway, (Field *)link->field, .outcome = NULL};
    Expr *outcome = outcome_at(&retester, gateway);
    if (!outcome || outcome->op == OP_CONST || !gateway_can_test(analysis->chip, outcome))
        return false;
    gateway->condition = outcome;
    return true;
}

bool thread_link(const Analysis *analysis, const Dependency *link) {
    const ApplySite *test = &analysis->sites[link->after->id],
                    *fork = analysis->sites[link->before->id].outer;
    if (!tests_constant_write(analysis, link) || !fork || fork->list != test->list ||
        !stands_alone(analysis, link->before) || fork->apply->table->condition ||
        fork->apply->branches.at[0]->kind == BRANCH_ACTIONS)
        return false;
    Retester retester = {analysis, link->after, (Field *)link->field, .outcome = NULL};
    const Table *table = fork->apply->table;
    Expr *before = after_table(&retester, table, outcome_at(&retester, table));
    const Expr *on_hit = walk(&retester, body_on(fork->apply, true), before);
    const Expr *on_miss = walk(&retester, body_on(fork->apply, false), before);
    if (!on_hit || !on_miss || on_hit->op != OP_CONST || on_miss->op != OP_CONST ||
        expr_equal(on_hit, on_miss) ||
        !can_pass(analysis, accesses_under(analysis, test->apply), test->list, site_index(fork) + 1,
                  site_index(test)) ||
        (site_index(fork) + 1 < site_index(test) && applies_exiting_table(test->apply)))
        return false;
    branches_complete(fork->apply);
    FOR_EACH (Branch *, branch, fork->apply->branches)
        APPEND(branch->body,
               body_on(test->apply, expr_is_number(branch->kind == BRANCH_HIT ? on_hit : on_miss, 1)));
    REMOVE_AT(*test->list, site_index(test));
    return true;
}
