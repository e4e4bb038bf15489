// Conditional constant and copy propagation. One forward walk of each control, and of its tables' actions,
// carries what is known (known_values.c) to each use, and decides the conditions that it can. A computed
// value is carried too, along straight code, if its field is read only once. It needs canonical expressions,
// and leaves dead assignments behind.
#include "midend.h"

#include "pipefit/liveness.h"
#include "pipefit/substitute.h"

enum { LARGEST_COMPUTED_VALUE = 64 };

typedef struct {
    const Pipe *pipe;
    uint32_t *applies; // by table
    uint32_t *reads;   // by field
    bool is_in_hash;   // under @in_hash, whose copies the user wants kept
    bool has_shared_table;
    StmtList dead_code; // what never runs, but the control plane sees; it goes first in the control
} Propagation;

static StmtList walk(Propagation *pass, KnownValues *known, StmtList stmts);

static bool only_moves_bits(const Expr *value) {
    FOR_EACH (const Expr *, part, value->args)
        if (part->args.len)
            return false;
    return !value->args.len || value->op == OP_CONCAT;
}

static void learn_assignment(const Propagation *pass, KnownValues *known, const Stmt *stmt) {
    const Field *field = stmt->target->field;
    forget_bits(known, stmt->target);
    if (pass->is_in_hash || expr_reads(stmt->value, stmt->target))
        return;
    if (only_moves_bits(stmt->value))
        learn(known, (Fact){stmt->target, stmt->value, false});
    else if (pass->reads[field->id] == 1 && field->kind == FIELD_METADATA && !field->is_intrinsic &&
             expr_size(stmt->value, LARGEST_COMPUTED_VALUE) < LARGEST_COMPUTED_VALUE)
        learn(known, (Fact){stmt->target, stmt->value, true});
}

static Expr *known_target(const KnownValues *known, Expr *target) {
    if (target->op != OP_ELEMENT)
        return target;
    ExprList index = {0};
    PUSH(index, known_value(known, target->args.at[0]));
    return simplify_node(expr_with_args(target, index));
}

// Whether each field that an ALU must combine with something lies at the place of the result, if the value's
// lowest bit lies at `place`. A mere move can take bits from anywhere.
static bool operands_line_up(const Expr *value, uint32_t place, bool is_operand) {
    if (value->op == OP_FIELD)
        return !is_operand || (value->lo - place) % WIDEST_CONTAINER_BITS == 0;
    const bool combines = op_is_boolean(value->op) || value->op == OP_ADD;
    if (!combines && value->op != OP_CONCAT)
        return true;
    for (uint32_t i = value->args.len; i--;) {
        if (!operands_line_up(value->args.at[i], place, is_operand || combines))
            return false;
        if (!combines)
            place += value->args.at[i]->width;
    }
    return true;
}

// Folding a rotation into an operation saves no step, since no instruction does both. A plain copy always
// folds, so that a named temporary costs nothing.
static Expr *folded_value(const KnownValues *known, const Stmt *stmt) {
    Expr *folded = known_value(known, stmt->value);
    if (stmt->value->op == OP_FIELD)
        return folded;
    const uint32_t place = stmt->target->lo;
    if (operands_line_up(stmt->value, place, false) && !operands_line_up(folded, place, false))
        return stmt->value;
    return folded;
}

// Returns whether the statement stays.
static bool walk_assignment(const Propagation *pass, KnownValues *known, Stmt *stmt) {
    stmt->target = known_target(known, stmt->target);
    stmt->value = folded_value(known, stmt);
    if (stmt->target->op != OP_FIELD) {
        forget_fields(known, effects_of(pass->pipe, (StmtList){&stmt, 1, 1}).writes);
        return true;
    }
    if (!stmt->target->field->is_intrinsic && expr_equal(known_value(known, stmt->target), stmt->value))
        return false;
    learn_assignment(pass, known, stmt);
    return true;
}

static void walk_other(const Propagation *pass, KnownValues *known, Stmt *stmt) {
    stmt->index = known_value(known, stmt->index);
    for (uint32_t i = 0; i < stmt->args.len; i++)
        stmt->args.at[i] = known_value(known, stmt->args.at[i]);
    for (uint32_t i = 0; i < stmt->results.len; i++)
        stmt->results.at[i] = known_target(known, stmt->results.at[i]);
    forget_fields(known, effects_of(pass->pipe, (StmtList){&stmt, 1, 1}).writes);
}

static void find_shared_table(Stmt *stmt, void *context) {
    Propagation *pass = context;
    pass->has_shared_table |= stmt->table && pass->applies[stmt->table->id] > 1;
}

static void drop_assignments(StmtList *stmts) {
    StmtList kept = {0};
    FOR_EACH (Stmt *, stmt, *stmts) {
        drop_assignments(&stmt->body);
        drop_assignments(&stmt->otherwise);
        FOR_EACH (Branch *, branch, stmt->branches)
            drop_assignments(&branch->body);
        for (uint32_t i = 0; stmt->table && i < stmt->table->actions.len; i++)
            drop_assignments(&stmt->table->actions.at[i]->body);
        if ((stmt->kind != STMT_ASSIGN || expr_contains_op(stmt->value, OP_HASH)) && stmt->kind != STMT_EXIT)
            PUSH(kept, stmt);
    }
    *stmts = kept;
}

static bool applies_shared_table(Propagation *pass, StmtList stmts) {
    pass->has_shared_table = false;
    stmts_visit(stmts, find_shared_table, pass);
    return pass->has_shared_table;
}

// A table or an extern that the control plane sees stays in the pipeline, even under a condition that never
// holds. Without its writes, and at the start of the control, it gives no other table a dependency.
static void keep_dead_code(Propagation *pass, Stmt *never, StmtList *kept) {
    const Effects effects = effects_of(pass->pipe, never->body);
    if (!effects.is_visible)
        return;
    if (applies_shared_table(pass, never->body) || !set_is_empty(effects.memories)) {
        PUSH(*kept, never);
        return;
    }
    drop_assignments(&never->body);
    PUSH(pass->dead_code, never);
}

// Sides that may use one table or memory must still be seen to exclude each other.
static bool must_stay_apart(Propagation *pass, StmtList dead, StmtList live) {
    if (applies_shared_table(pass, dead) && applies_shared_table(pass, live))
        return true;
    const Set memories = effects_of(pass->pipe, dead).memories;
    return !set_is_empty(memories) && sets_meet(memories, effects_of(pass->pipe, live).memories);
}

static void walk_decided_if(Propagation *pass, KnownValues *known, const Stmt *stmt, StmtList *kept) {
    const bool holds = !bits_is_zero(stmt->value->value);
    const StmtList live = holds ? stmt->body : stmt->otherwise;
    const StmtList dead = holds ? stmt->otherwise : stmt->body;
    Stmt *never = stmt_if(stmt->pos, expr_number(1, 0), dead, (StmtList){0});
    if (must_stay_apart(pass, dead, live)) {
        never->otherwise = walk(pass, known, live);
        PUSH(*kept, never);
        return;
    }
    keep_dead_code(pass, never, kept);
    APPEND(*kept, walk(pass, known, live));
}

static void walk_if(Propagation *pass, KnownValues *known, Stmt *stmt, StmtList *kept) {
    if (stmt->value->op == OP_CONST) {
        walk_decided_if(pass, known, stmt, kept);
        return;
    }
    forget_computed(known);
    KnownValues otherwise = known_copy(known);
    learn_condition(known, stmt->value, true);
    learn_condition(&otherwise, stmt->value, false);
    stmt->body = walk(pass, known, stmt->body);
    stmt->otherwise = walk(pass, &otherwise, stmt->otherwise);
    known_meet(known, &otherwise);
    forget_computed(known);
    PUSH(*kept, stmt);
}

static void propagate_into_key(const KnownValues *known, const Table *table, Key *key) {
    if (key->value->op != OP_FIELD)
        return;
    Expr *value = known_value(known, key->value);
    if (value->op != OP_FIELD || value->field->kind == FIELD_VALID)
        return;
    FOR_EACH (const Key *, other, table->keys)
        if (expr_reads(other->value, value))
            return;
    key->value = value;
}

// What holds after each action.
static KnownValues *walk_actions(Propagation *pass, const KnownValues *known, Table *table) {
    KnownValues *after = NEW_ARRAY(KnownValues, table->actions.len);
    const bool is_shared = pass->applies[table->id] > 1;
    for (uint32_t i = 0; !is_shared && i < table->keys.len; i++)
        if (!key_is_shared(pass->pipe, table, table->keys.at[i]))
            propagate_into_key(known, table, table->keys.at[i]);
    FOR_EACH (Action *, action, table->actions) {
        KnownValues *own = &after[action_index];
        *own = known_copy(known);
        if (is_shared) {
            action->body = walk(pass, &(KnownValues){.zeros = set_new(pass->pipe->fields.len)}, action->body);
            forget_fields(own, effects_of(pass->pipe, action->body).writes);
        } else {
            action->body = walk(pass, own, action->body);
        }
        forget_local(own);
    }
    return after;
}

static void walk_apply(Propagation *pass, KnownValues *known, Stmt *apply) {
    forget_computed(known);
    const KnownValues *after = walk_actions(pass, known, apply->table);
    const KnownValues nowhere = {.zeros = set_new(pass->pipe->fields.len), .is_unreachable = true};
    *known = nowhere;
    for (uint32_t i = 0; i <= apply->branches.len; i++) {
        Branch *branch = branch_or_none(apply, i);
        KnownValues inside = known_copy(&nowhere);
        for (uint32_t action = 0; action < apply->table->actions.len; action++)
            if (branch_can_follow(apply, branch, action))
                known_meet(&inside, &after[action]);
        if (branch)
            branch->body = walk(pass, &inside, branch->body);
        forget_computed(&inside);
        known_meet(known, &inside);
    }
}

static void walk_block(Propagation *pass, KnownValues *known, Stmt *block) {
    const bool was_in_hash = pass->is_in_hash;
    pass->is_in_hash |= annotation_find(block->annotations, "in_hash") != NULL;
    forget_computed(known);
    block->body = walk(pass, known, block->body);
    forget_computed(known);
    pass->is_in_hash = was_in_hash;
}

static StmtList walk(Propagation *pass, KnownValues *known, StmtList stmts) {
    StmtList kept = {0};
    for (uint32_t i = 0; i < stmts.len; i++) {
        Stmt *stmt = stmts.at[i];
        if (stmt->kind == STMT_IF)
            stmt->value = known_value(known, stmt->value);
        while (i + 1 < stmts.len && (stmt->kind != STMT_IF || stmt->value->op != OP_CONST) &&
               thread_test(pass->pipe, known, stmt, stmts.at[i + 1]))
            i++;
        switch (stmt->kind) {
        case STMT_IF: walk_if(pass, known, stmt, &kept); continue;
        case STMT_ASSIGN:
            if (!walk_assignment(pass, known, stmt))
                continue;
            break;
        case STMT_APPLY: walk_apply(pass, known, stmt); break;
        case STMT_BLOCK: walk_block(pass, known, stmt); break;
        case STMT_EXIT: known->is_unreachable = true; break;
        default: walk_other(pass, known, stmt);
        }
        PUSH(kept, stmt);
    }
    return kept;
}

static void count_read(const Expr *expr, void *context) {
    const Propagation *pass = context;
    if (expr->op == OP_FIELD)
        pass->reads[expr->field->id]++;
}

static void count_uses(Stmt *stmt, void *context) {
    const Propagation *pass = context;
    expr_visit(stmt->value, count_read, context);
    expr_visit(stmt->index, count_read, context);
    FOR_EACH (const Expr *, arg, stmt->args)
        expr_visit(arg, count_read, context);
    if (stmt->table)
        pass->applies[stmt->table->id]++;
}

static void count_all_uses(Propagation *pass) {
    FOR_EACH (const Thread *, thread, pass->pipe->threads) {
        stmts_visit(thread->control, count_uses, pass);
        stmts_visit(thread->deparser_body, count_uses, pass);
    }
    FOR_EACH (const Table *, table, pass->pipe->tables) {
        FOR_EACH (const Key *, key, table->keys)
            expr_visit(key->value, count_read, pass);
        FOR_EACH (const Action *, action, table->actions)
            stmts_visit(action->body, count_uses, pass);
    }
    FOR_EACH (const Extern *, unit, pass->pipe->externs)
        stmts_visit(unit->body, count_uses, pass);
}

// The fields that are zero when a control starts: those that no parser writes and @pa_no_init does not free.
// A temporary starts as anything.
static Set zeros_at_start(const Pipe *pipe) {
    StmtList writes = {0};
    FOR_EACH (const State *, state, pipe->states)
        FOR_EACH (Stmt *, stmt, state->body)
            if (!stmt_assigns_zero(stmt))
                PUSH(writes, stmt);
    Set zeros = set_new(pipe->fields.len);
    FOR_EACH (const Field *, field, pipe->fields)
        if (!field->is_intrinsic && field->kind != FIELD_HEADER && field->kind != FIELD_TEMPORARY)
            set_add(zeros, field->id);
    set_subtract(zeros, effects_of(pipe, writes).writes);
    const FieldList freed = uninitialised_fields(pipe);
    FOR_EACH (const Field *, field, freed)
        set_remove(zeros, field->id);
    return zeros;
}

void propagate(Pipe *pipe) {
    Propagation pass = {pipe, NEW_ARRAY(uint32_t, pipe->tables.len), NEW_ARRAY(uint32_t, pipe->fields.len),
                        .is_in_hash = false};
    count_all_uses(&pass);
    const Set zeros = zeros_at_start(pipe);
    FOR_EACH (Thread *, thread, pipe->threads) {
        const StmtList live = walk(&pass, &(KnownValues){.zeros = set_copy(zeros)}, thread->control);
        thread->control = pass.dead_code;
        APPEND(thread->control, live);
        pass.dead_code = (StmtList){0};
    }
}
