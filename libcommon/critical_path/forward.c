// Forward substitution across a true dependency. If a table assigns a field for every packet, from fields and
// constants alone, a later table can compute that value itself and need not wait. The first table must
// dominate the second, nothing between may write the value's operands, and every use must still be one step
// of the chip. The edits are collected first, and made only if all of them fit.
#include "rewrites.h"

#include "pipefit/gateway.h"
#include "pipefit/hash.h"
#include "pipefit/rules.h"
#include "pipefit/stateful.h"
#include "pipefit/substitute.h"

enum { LARGEST_VALUE = 40 };

typedef struct {
    Expr **place, *value;
} Edit;

typedef struct {
    const Analysis *analysis;
    Table *source;
    const Field *field;
    StmtList writes; // those of the source to the field
    ExprList taken;  // their values that the edits use
    LIST_OF(Edit) edits;
    TableList readers;
} Forwarder;

static bool is_plain_hash(const Expr *expr) {
    return expr->op == OP_HASH && !expr->unit && expr->width == expr->args.at[0]->width;
}

// Undoes the chip's forms, so that the rules apply again.
static Expr *canonical_node(Expr *expr, void *context) {
    (void)context;
    if (expr->op == OP_SUB)
        return simple_binary(OP_ADD, expr->args.at[0], simple_unary(OP_NEG, expr->args.at[1]));
    if (is_plain_hash(expr))
        return expr->args.at[0];
    return simplify_node(expr);
}

// What an OP_FIELD gives after the source's writes, in terms of the fields before them.
static Expr *value_of_bits(Expr *read, void *context) {
    Forwarder *forwarder = context;
    FOR_EACH (const Stmt *, write, forwarder->writes) {
        if (!expr_overlaps(write->target, read))
            continue;
        Expr *value = expr_rewrite(write->value, canonical_node, NULL);
        PUSH(forwarder->taken, bits_written(read, write->target, value));
        return read_after_write(read, write->target, value, value_of_bits, forwarder);
    }
    return read;
}

static Expr *substituted(Expr *expr, void *forwarder) {
    if (expr->op == OP_FIELD)
        return value_of_bits(expr, forwarder);
    return canonical_node(expr, NULL);
}

static bool reads_writes(const Forwarder *forwarder, const Expr *expr) {
    FOR_EACH (const Stmt *, write, forwarder->writes)
        if (expr_reads(expr, write->target))
            return true;
    return false;
}

// The control plane names the inputs of a hash that it can change, so they stay fields.
static bool feeds_named_hash(const Forwarder *forwarder, const Expr *expr) {
    FOR_EACH (const Expr *, arg, expr->args)
        if (feeds_named_hash(forwarder, arg))
            return true;
    return expr->op == OP_HASH && expr->unit && expr->unit->api && reads_writes(forwarder, expr);
}

// How many hashes that the control plane names are XORed with something on the hash path. It cannot change
// those.
static uint32_t count_mixed_hashes(const Expr *expr, bool is_on_path, bool is_mixed) {
    uint32_t count = is_mixed && expr->op == OP_HASH && expr->unit && expr->unit->api;
    FOR_EACH (const Expr *, arg, expr->args)
        count += count_mixed_hashes(arg, is_on_path || expr->op == OP_HASH,
                                    is_mixed || (is_on_path && expr->op == OP_XOR));
    return count;
}

static bool mixes_more_hashes(const Forwarder *forwarder, const Expr *before, const Expr *after) {
    uint32_t known = count_mixed_hashes(before, false, false);
    FOR_EACH (const Stmt *, write, forwarder->writes)
        known += count_mixed_hashes(write->value, false, false);
    return count_mixed_hashes(after, false, false) > known;
}

// The chip's form of the value for one kind of use, or NULL if it has none.
typedef Expr *(*FormFinder)(const Expr *target, Expr *value);

// Notes the edit of one use, if it needs any. False if the use cannot take the value.
static bool edit(Forwarder *forwarder, Expr **place, const Expr *target, FormFinder form_of) {
    if (!reads_writes(forwarder, *place))
        return true;
    if (feeds_named_hash(forwarder, *place))
        return false;
    Expr *value = expr_rewrite(*place, substituted, forwarder);
    if (expr_size(value, LARGEST_VALUE) == LARGEST_VALUE)
        return false;
    Expr *form = form_of(target, value);
    if (!form || mixes_more_hashes(forwarder, *place, form))
        return false;
    PUSH(forwarder->edits, (Edit){place, form});
    return true;
}

static Expr *as_condition(const Expr *target, Expr *value) {
    (void)target;
    return value->op != OP_CONST && gateway_is_formula(value) ? value : NULL;
}

static Expr *as_key(const Expr *target, Expr *value) {
    (void)target;
    return value->op == OP_FIELD && value->field->kind != FIELD_VALID ? value : NULL;
}

static Expr *as_hash(const Expr *target, Expr *value) {
    (void)target;
    if (value->op == OP_CONST || value->width > IMMEDIATE_BITS || !hash_can_take(value))
        return NULL;
    return through_hash_path(value);
}

// The operation with one of its two operands on the hash path, or NULL.
static Expr *with_hashed_operand(const Expr *target, Expr *value) {
    if (value->args.len != 2 || value->op == OP_CONCAT)
        return NULL;
    FOR_EACH (Expr *, operand, value->args) {
        Expr *hashed = operand->args.len ? as_hash(target, operand) : NULL;
        if (!hashed)
            continue;
        Expr *form = one_step_form(target, expr_replace(value, operand, hashed));
        if (form)
            return form;
    }
    return NULL;
}

// By an ALU if it can, or else through the hash path, in whole or in part.
static Expr *as_assigned(const Expr *target, Expr *value) {
    Expr *form = one_step_form(target, value);
    if (form && form_suits_containers(target, form))
        return form;
    form = as_hash(target, value);
    if (form)
        return form;
    form = with_hashed_operand(target, value);
    return form && form_suits_containers(target, form) ? form : NULL;
}

// A register's inputs serve all the tables that call it.
static bool edit_inputs(Forwarder *forwarder, const Table *reader, const Stmt *call) {
    Extern *memory = stateful_memory(call->unit);
    for (uint32_t i = 0; memory && i < memory->inputs.len; i++) {
        if (!reads_writes(forwarder, memory->inputs.at[i]))
            continue;
        if (!memory->setup || memory->inputs.len * memory->setup->width > STATEFUL_HASH_BITS ||
            !edit(forwarder, &memory->inputs.at[i], NULL, as_hash))
            return false;
        APPEND(forwarder->readers, forwarder->analysis->graph->links[reader->id].partners);
    }
    if (!call->unit->inputs.len || (memory == call->unit && memory->setup))
        return true;
    return !reads_writes(forwarder, expr_concat(call->unit->inputs));
}

static bool edit_stmt(Forwarder *forwarder, const Table *reader, Stmt *stmt) {
    if (stmt->kind != STMT_CALL)
        return edit(forwarder, &stmt->value, stmt->target, as_assigned);
    FOR_EACH (const Expr *, arg, stmt->args)
        if (reads_writes(forwarder, arg))
            return false;
    return edit(forwarder, &stmt->index, NULL, as_hash) && edit_inputs(forwarder, reader, stmt);
}

// The tables of a selector must all keep the same fields for it.
static bool edit_key(Forwarder *forwarder, const Table *reader, Key *key) {
    if (key_is_shared(forwarder->analysis->pipe, reader, key))
        return !reads_writes(forwarder, key->value);
    return edit(forwarder, &key->value, NULL, as_key);
}

static bool edit_table(Forwarder *forwarder, Table *reader) {
    if (!edit(forwarder, &reader->condition, NULL, as_condition))
        return false;
    // A gateway has only its condition, which may have grown too large for a stage.
    if (forwarder->edits.len)
        return gateway_can_test(forwarder->analysis->chip, LAST(forwarder->edits).value);
    FOR_EACH (Key *, key, reader->keys)
        if (!edit_key(forwarder, reader, key))
            return false;
    FOR_EACH (const Action *, action, reader->actions)
        FOR_EACH (Stmt *, stmt, action->body)
            if (!edit_stmt(forwarder, reader, stmt))
                return false;
    return forwarder->edits.len;
}

static void swap_edits(const Forwarder *forwarder, bool backwards) {
    for (uint32_t i = 0; i < forwarder->edits.len; i++) {
        Edit *each = &forwarder->edits.at[backwards ? forwarder->edits.len - 1 - i : i];
        Expr *old = *each->place;
        *each->place = each->value;
        each->value = old;
    }
}

static uint32_t count_hashing_actions(const Table *table) {
    uint32_t count = 0;
    FOR_EACH (const Action *, action, table->actions) {
        bool hashes = false;
        FOR_EACH (const Stmt *, stmt, action->body)
            hashes |= needs_hit_path(stmt);
        count += hashes && !action_may_start_hashing(table, action_index);
    }
    return count;
}

static bool is_within_usage(const Chip *chip, const Table *table) {
    TableUsage usage = table_usage(&(Table){.externs = table->externs});
    FOR_EACH (const Action *, action, table->actions) {
        FOR_EACH (Stmt *, stmt, action->body) {
            if (!usage_allows(chip, &usage, stmt, (StmtList){action->body.at, stmt_index, 0}))
                return false;
            usage_add(&usage, stmt);
        }
    }
    return true;
}

static bool has_repeated_key(const Table *table) {
    FOR_EACH (const Key *, key, table->keys)
        for (uint32_t i = 0; i < key_index; i++)
            if (expr_overlaps(key->value, table->keys.at[i]->value))
                return true;
    return false;
}

// Tries the edits, and leaves the table as it was.
static bool edits_fit(const Forwarder *forwarder, const Table *reader) {
    const uint32_t hashing = count_hashing_actions(reader);
    swap_edits(forwarder, false);
    const bool fits = count_hashing_actions(reader) <= hashing &&
                      is_within_usage(forwarder->analysis->chip, reader) && !has_repeated_key(reader);
    swap_edits(forwarder, true);
    return fits;
}

// A statement that would overfill its table's immediate path can have a table of its own.
static bool make_room(const Forwarder *forwarder, Table *reader) {
    for (uint32_t i = 0; is_plain_clause(reader) && i < reader->actions.at[0]->body.len; i++) {
        Stmt *stmt = reader->actions.at[0]->body.at[i];
        if (forwarder->edits.at[0].place == &stmt->value)
            return split_off(forwarder->analysis, reader, stmt);
    }
    return false;
}

// The assignments that the table makes to the field for every packet, from fields and constants alone.
static StmtList fixed_writes(const Table *table, const Field *field) {
    StmtList writes = {0};
    if (!fixed_action(table))
        return writes;
    FOR_EACH (Stmt *, stmt, fixed_action(table)->body) {
        if (!stmt->target || stmt->target->field != field)
            continue;
        if (stmt->kind != STMT_ASSIGN || expr_contains_op(stmt->value, OP_PARAM) ||
            expr_contains_op(stmt->value, OP_RESULT))
            return (StmtList){0};
        PUSH(writes, stmt);
    }
    return writes;
}

// Whether a table after the source, and before the reader, writes the field again.
static bool is_rewritten(const Forwarder *forwarder, const Table *reader) {
    const DependencyGraph *graph = forwarder->analysis->graph;
    FOR_EACH (const Table *, table, graph->flow->order) {
        if (!table_can_precede(graph->flow, forwarder->source, table) ||
            !table_can_precede(graph->flow, table, reader))
            continue;
        FOR_EACH (Access, access, graph->links[table->id].accesses)
            if (access.kind == ACCESS_WRITE && reads_writes(forwarder, access.bits))
                return true;
    }
    return false;
}

bool forward_link(const Analysis *analysis, const Dependency *link) {
    if (link->kind < DEPEND_ACTION)
        return false;
    Forwarder forwarder = {analysis, link->before, link->field,
                           .writes = fixed_writes(link->before, link->field)};
    PUSH(forwarder.readers, link->after);
    if (!forwarder.writes.len || !edit_table(&forwarder, link->after))
        return false;
    FOR_EACH (Table *, reader, forwarder.readers)
        if (!dominates(analysis, link->before, reader) || is_rewritten(&forwarder, reader))
            return false;
    if (!edits_fit(&forwarder, link->after))
        return make_room(&forwarder, link->after);
    FOR_EACH (const Table *, reader, forwarder.readers) {
        Table *writer;
        const Access *write =
            write_between(analysis, link->before, reader, expr_concat(forwarder.taken), &writer);
        if (write)
            return write->stmt->kind == STMT_ASSIGN && rename_value(analysis, write->stmt, false);
    }
    swap_edits(&forwarder, false);
    return true;
}

Expr *value_before(StmtList clause, Expr *value) {
    Forwarder forwarder = {0};
    FOR_EACH (Stmt *, stmt, clause)
        if (stmt->kind == STMT_ASSIGN)
            PUSH(forwarder.writes, stmt);
    return expr_rewrite(value, substituted, &forwarder);
}
