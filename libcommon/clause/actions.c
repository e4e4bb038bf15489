// Cuts a table's actions into clauses. The first clause of each action stays in the table, and its later
// clauses become tables that follow it. Only the first clause sees the action's parameters, so it saves those
// that the later ones read. The actions are cut together, because their first clauses share the table's
// immediate path and externs.
#include "lowering.h"
#include "pipefit/access.h"
#include "pipefit/stateful.h"

typedef struct {
    StmtList *later_clauses; // by action; NULL if the table was left as it is
    FieldList flags;
} CutTable;

typedef struct {
    Sequence *sequence;
    Expr **saved; // by parameter
    Map calls;    // for the results of a clause's calls, by extern
} ActionInputs;

// Every read of a parameter becomes a read of its saved copy. The scheduler moves what it can into the first
// clause, where it reads the parameter itself, and drops the copies that nothing reads.
static Expr *read_saved_parameter(Expr *expr, void *context) {
    ActionInputs *inputs = context;
    if (expr->op != OP_PARAM)
        return expr;
    Sequence *sequence = inputs->sequence;
    Expr **saved = &inputs->saved[expr->index];
    if (!*saved) {
        const uint32_t width = sequence->first->action->parameters.at[expr->index]->width;
        *saved = new_temporary(sequence, width);
        sequence_force(sequence, 0, stmt_assign(sequence->pos, *saved, expr_param(expr->index, width)));
    }
    return expr_slice(*saved, expr->lo, expr->width);
}

static void read_saved_parameters(Stmt *stmt, void *inputs) {
    stmt_rewrite_reads(stmt, read_saved_parameter, inputs);
}

static Expr *read_saved_result(Expr *expr, void *context) {
    ActionInputs *inputs = context;
    if (expr->op != OP_RESULT)
        return expr;
    Stmt *call = map_get_by_address(&inputs->calls, expr->unit);
    if (!call)
        diag_usage("the IR is not valid: a clause reads a result of %s, which it does not call",
                   expr->unit->name);
    while (call->results.len <= expr->index)
        PUSH(call->results, new_temporary(inputs->sequence, 1));
    Expr *result = call->results.at[expr->index];
    result->field->width = result->width = MAX(result->width, expr->lo + expr->width);
    return expr_field_slice(result->field, expr->lo, expr->width);
}

// Turns a clause back into statements that run one after another: its calls, then what it computes, and last
// the writes of fields that it also reads.
static StmtList sequentialise(ActionInputs *inputs, StmtList clause) {
    StmtList ordered = {0}, writes = {0};
    FOR_EACH (Stmt *, stmt, clause) {
        if (stmt->kind != STMT_CALL)
            continue;
        map_put_by_address(&inputs->calls, stmt->unit, stmt);
        PUSH(ordered, stmt);
    }
    FOR_EACH (Stmt *, stmt, clause) {
        if (stmt->kind == STMT_CALL)
            continue;
        stmt->value = expr_rewrite(stmt->value, read_saved_result, inputs);
        bool is_read = false;
        for (uint32_t i = stmt_index + 1; i < clause.len; i++)
            is_read |= expr_reads(clause.at[i]->value, stmt->target);
        if (is_read && stmt->value) {
            Expr *held = new_temporary(inputs->sequence, stmt->target->width);
            PUSH(ordered, stmt_assign(stmt->pos, held, stmt->value));
            stmt->value = held;
        }
        if (is_read)
            PUSH(writes, stmt);
        else
            PUSH(ordered, stmt);
    }
    APPEND(ordered, writes);
    return ordered;
}

static void find_hit_path(Stmt *stmt, void *found) {
    const bool has_computed_index =
        stmt->index && stmt->index->op != OP_CONST && !expr_contains_op(stmt->index, OP_PARAM);
    *(bool *)found |=
        needs_hit_path(stmt) || has_computed_index || annotation_find(stmt->annotations, "in_hash");
}

// An action that hashes cannot be made the default one. So the declared default hashes in a later clause, as
// do the actions of a table with no key, and an action that would not hash at all but for the compiler.
static bool may_hash_first(const Table *table, uint32_t index) {
    bool asks_for_it = false;
    stmts_visit(table->actions.at[index]->body, find_hit_path, &asks_for_it);
    return action_may_start_hashing(table, index) ||
           (asks_for_it && table->keys.len && index != table->default_action);
}

static Action *cut_action(Lowering *lowering, const Table *table, uint32_t index, FirstStep first_step,
                          StmtList *later) {
    const Action *action = table->actions.at[index];
    Sequence sequence = sequence_new(lowering, action->pos);
    first_step.action = action;
    first_step.may_hash = may_hash_first(table, index);
    sequence.first = &first_step;
    PUSH(sequence.steps, (Step){0});
    ActionInputs inputs = {&sequence, NEW_ARRAY(Expr *, action->parameters.len), {0}};
    StmtList body = stmts_clone(action->body);
    if (action->is_clause)
        body = sequentialise(&inputs, body);
    stmts_visit(body, read_saved_parameters, &inputs);
    lower_stmts(&sequence, body);
    if (action->exits)
        sequence_exit(&sequence);
    *later = sequence_finish(&sequence);
    Action *first = CLONE(Action, action);
    first->body = sequence.steps.at[0].ops;
    first->exits = sequence.steps.at[0].exits;
    first->is_clause = true;
    return first;
}

static bool needs_no_cut(const Table *table, const CutLimits *limits) {
    FOR_EACH (const Action *, action, table->actions)
        if (!action->is_clause)
            return false;
    FOR_EACH (const Hint *, hint, limits->hints)
        if (text_equal(hint->table, table->name))
            return false;
    return !limits->counts_operations && !has_pressure_budget(limits);
}

static void add_fixed_memories(Stmt *apply, void *memories) {
    const ExternList own = table_memories(apply->table);
    FOR_EACH (Extern *, memory, own)
        if (!stateful_can_copy(memory))
            PUSH_UNIQUE(*(ExternList *)memories, memory);
}

// A register lies in one stage. If one action must use it in a later clause, so must the others. Returns
// whether that calls for cutting the actions again.
static bool detach_more(ActionList firsts, const StmtList *later_clauses, ExternList *detached) {
    const ExternList early = table_memories(&(Table){.actions = firsts});
    ExternList late = {0};
    const uint32_t known = detached->len;
    for (uint32_t i = 0; i < firsts.len; i++)
        stmts_visit(later_clauses[i], add_fixed_memories, &late);
    FOR_EACH (Extern *, memory, late)
        if (CONTAINS(early, memory))
            PUSH_UNIQUE(*detached, memory);
    return detached->len > known;
}

static StmtList *cut_actions(Lowering *lowering, Table *table) {
    StmtList *later_clauses = NEW_ARRAY(StmtList, table->actions.len);
    ExternList detached = {0};
    ActionList firsts;
    do {
        TableUsage usage = table_usage(&(Table){.externs = table->externs});
        firsts = (ActionList){0};
        for (uint32_t i = 0; i < table->actions.len; i++) {
            PUSH(firsts,
                 cut_action(lowering, table, i, (FirstStep){table, .usage = &usage, .detached = detached},
                            &later_clauses[i]));
            if (later_clauses[i].len && table->api && lowering->limits->spares_long_actions)
                return NULL;
        }
    } while (detach_more(firsts, later_clauses, &detached));
    table->actions = firsts;
    return later_clauses;
}

StmtList cut_table(Lowering *lowering, Stmt *apply) {
    CutTable *cut = map_get_by_address(&lowering->cut_tables, apply->table);
    if (!cut && !needs_no_cut(apply->table, lowering->limits)) {
        cut = MAKE(CutTable, .later_clauses = cut_actions(lowering, apply->table));
        map_put_by_address(&lowering->cut_tables, apply->table, cut);
    }
    if (cut && cut->later_clauses)
        return attach_later_clauses(lowering->pipe, apply, cut->later_clauses, &cut->flags);
    return stmts_of(apply);
}
