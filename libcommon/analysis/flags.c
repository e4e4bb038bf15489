// Finds tables that exclude each other by way of a flag. A flag starts as zero, so a table under a test of it
// runs only in packets that have run a table which sets it. It therefore excludes every table that all those
// setters exclude, though the control flow does not show it.
#include "pipefit/flow.h"
#include "pipefit/liveness.h"

typedef struct {
    const Pipe *pipe;
    const Flow *flow;
    TableList *setters;  // by field
    bool *may_start_set; // likewise: the parser writes it, or @pa_no_init frees it
    Set *exclusions;     // by table
} Finder;

static bool is_flag(const Finder *finder, const Expr *bits) {
    if (bits->op != OP_FIELD)
        return false;
    const Field *field = bits->field;
    return field->width == 1 && (field->kind == FIELD_METADATA || field->kind == FIELD_VALID) &&
           !field->is_intrinsic && !finder->may_start_set[field->id];
}

static bool all_exclude(const Flow *flow, TableList tables, const Table *other) {
    FOR_EACH (const Table *, table, tables)
        if (!tables_exclude(flow, table, other))
            return false;
    return tables.len;
}

// Returns `known`, or a larger copy of it.
static Set add_excluded(const Finder *finder, const Expr *condition, bool holds, Set known) {
    if (condition->op == OP_NOT || condition->op == (holds ? OP_AND : OP_OR))
        FOR_EACH (const Expr *, arg, condition->args)
            known = add_excluded(finder, arg, holds != (condition->op == OP_NOT), known);
    if (!holds || !is_flag(finder, condition))
        return known;
    const Set excluded = set_copy(known);
    FOR_EACH (const Table *, other, finder->flow->order)
        if (all_exclude(finder->flow, finder->setters[condition->field->id], other))
            set_add(excluded, other->id);
    return excluded;
}

// Notes the flags that the body writes. It need not be a clause yet.
static void add_setter(const Finder *finder, Table *table, StmtList body) {
    FOR_EACH (const Stmt *, stmt, body) {
        if (stmt->target && is_flag(finder, stmt->target))
            PUSH(finder->setters[stmt->target->field->id], table);
        FOR_EACH (const Expr *, result, stmt->results)
            if (is_flag(finder, result))
                PUSH(finder->setters[result->field->id], table);
        add_setter(finder, table, stmt->body);
        add_setter(finder, table, stmt->otherwise);
    }
}

static void walk(const Finder *finder, StmtList block, Set excluded) {
    FOR_EACH (const Stmt *, apply, block) {
        const Table *table = apply->table;
        if (finder->flow->tables[table->id].apply_count == 1)
            finder->exclusions[table->id] = excluded;
        FOR_EACH (const Branch *, branch, apply->branches) {
            Set inside = excluded;
            if (table->condition)
                inside = add_excluded(finder, table->condition, branch->kind == BRANCH_HIT, excluded);
            walk(finder, branch->body, inside);
        }
    }
}

static void note_starts(const Finder *finder) {
    FOR_EACH (const State *, state, finder->pipe->states)
        FOR_EACH (const Stmt *, stmt, state->body)
            if (stmt->target)
                finder->may_start_set[stmt->target->field->id] = true;
    const FieldList freed = uninitialised_fields(finder->pipe);
    FOR_EACH (const Field *, field, freed)
        finder->may_start_set[field->id] |= field->kind != FIELD_VALID;
}

const Set *flagged_exclusions(const Pipe *pipe, const Flow *flow) {
    const Finder finder = {pipe, flow, NEW_ARRAY(TableList, pipe->fields.len),
                           NEW_ARRAY(bool, pipe->fields.len), NEW_ARRAY(Set, pipe->tables.len)};
    const Set none = set_new(pipe->tables.len);
    note_starts(&finder);
    FOR_EACH (Table *, table, flow->order) {
        finder.exclusions[table->id] = none;
        FOR_EACH (const Action *, action, table->actions)
            add_setter(&finder, table, action->body);
    }
    FOR_EACH (const Thread *, thread, pipe->threads)
        walk(&finder, thread->control, none);
    return finder.exclusions;
}
