// A summary of side effects: the whole fields that some statements may read and write, through their tables
// and externs too. The passes at `midend` use it to tell whether code can move, and what they must forget
// after it.
#include "midend.h"
#include "pipefit/stateful.h"

static void add_header(Set fields, const Header *header) {
    set_add(fields, header->valid->id);
    FOR_EACH (const Field *, field, header->fields) {
        set_add(fields, field->id);
        if (field->length)
            set_add(fields, field->length->id);
    }
}

static void add_stack(Set fields, const Stack *stack) {
    set_add(fields, stack->next_index->id);
    FOR_EACH (const Header *, element, stack->elements)
        add_header(fields, element);
}

static void add_place(Set fields, const Expr *expr) {
    if (expr && expr->op == OP_FIELD)
        set_add(fields, expr->field->id);
    else if (expr && expr->op == OP_ELEMENT)
        add_stack(fields, expr->stack);
}

static void add_read(const Expr *expr, void *context) {
    Effects *effects = context;
    add_place(effects->reads, expr);
    effects->is_visible |= expr->op == OP_HASH && expr->unit && expr->unit->api;
}

void effects_add_reads(Effects *effects, const Expr *expr) {
    expr_visit(expr, add_read, effects);
}

static void add_write(Effects *effects, const Expr *target) {
    add_place(effects->writes, target);
    if (target && target->op == OP_ELEMENT)
        effects_add_reads(effects, target);
}

static void add_effects(Stmt *stmt, void *context);

static void add_table(Effects *effects, const Table *table) {
    effects->is_visible |= table->api != NULL;
    FOR_EACH (const Key *, key, table->keys)
        effects_add_reads(effects, key->value);
    FOR_EACH (const Action *, action, table->actions)
        stmts_visit(action->body, add_effects, effects);
}

static void add_call(Effects *effects, const Extern *unit) {
    const Extern *memory = stateful_memory(unit);
    effects->is_visible |= memory != NULL;
    if (memory && !stateful_can_copy(memory))
        set_add(effects->memories, memory->id);
    stmts_visit(unit->body, add_effects, effects);
    stmts_visit(unit->overflow, add_effects, effects);
    stmts_visit(unit->underflow, add_effects, effects);
}

static void add_effects(Stmt *stmt, void *context) {
    Effects *effects = context;
    effects_add_reads(effects, stmt->value);
    effects_add_reads(effects, stmt->index);
    FOR_EACH (const Expr *, arg, stmt->args)
        effects_add_reads(effects, arg);
    add_write(effects, stmt->target);
    FOR_EACH (const Expr *, result, stmt->results)
        add_write(effects, result);
    if (stmt->header && stmt->kind == STMT_EMIT)
        add_header(effects->reads, stmt->header);
    else if (stmt->header)
        add_header(effects->writes, stmt->header);
    if (stmt->stack) {
        add_stack(effects->reads, stmt->stack);
        add_stack(effects->writes, stmt->stack);
    }
    if (stmt->table)
        add_table(effects, stmt->table);
    if (stmt->unit)
        add_call(effects, stmt->unit);
}

Effects effects_of(const Pipe *pipe, StmtList stmts) {
    Effects effects = {set_new(pipe->fields.len), set_new(pipe->fields.len), set_new(pipe->externs.len),
                       false};
    stmts_visit(stmts, add_effects, &effects);
    return effects;
}

bool always_exits(StmtList stmts) {
    FOR_EACH (const Stmt *, stmt, stmts)
        if (stmt->kind == STMT_EXIT ||
            (stmt->kind == STMT_IF && always_exits(stmt->body) && always_exits(stmt->otherwise)))
            return true;
    return false;
}
