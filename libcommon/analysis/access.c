// Lists the bits that a table or a statement reads and writes, which are its uses and definitions, and the
// externs with memory that it uses. A read is of one of two kinds, since the crossbar reads a field at the
// start of a stage and an ALU at its end.
#include "pipefit/access.h"

#include "pipefit/stmt.h"

typedef struct {
    AccessList *accesses;
    const Action *action;
    const Stmt *stmt;
    Pos pos;
} Collector;

static void collect(const Collector *collector, const Expr *expr, AccessKind kind) {
    if (!expr)
        return;
    if (expr->op == OP_FIELD && field_takes_container(expr->field))
        PUSH(*collector->accesses, (Access){kind, expr, collector->action, collector->stmt, collector->pos});
    if (expr->op == OP_HASH)
        kind = ACCESS_MATCH;
    FOR_EACH (const Expr *, arg, expr->args)
        collect(collector, arg, kind);
}

static void collect_all(const Collector *collector, ExprList exprs, AccessKind kind) {
    FOR_EACH (const Expr *, expr, exprs)
        collect(collector, expr, kind);
}

// A register's inputs are shared, but a program that does not use one does not wait for it.
static void collect_register_inputs(const Collector *collector, const Extern *unit) {
    collect_all(collector, unit->inputs, ACCESS_MATCH);
    if (unit->spec->kind != EXTERN_REGISTER_ACTION)
        return;
    FOR_EACH (const Expr *, input, unit->uses.at[0]->inputs)
        if (!(unit->unused_inputs >> (input_index % 32) & 1))
            collect(collector, input, ACCESS_MATCH);
}

static void collect_stmt(Stmt *stmt, void *context) {
    Collector *collector = context;
    collector->stmt = stmt;
    collector->pos = stmt->pos;
    const AccessKind value_kind = stmt->kind == STMT_IF ? ACCESS_MATCH : ACCESS_READ;
    collect(collector, stmt->value, value_kind);
    collect(collector, stmt->index, ACCESS_MATCH);
    collect_all(collector, stmt->args, ACCESS_MATCH);
    if (stmt->kind == STMT_CALL)
        collect_register_inputs(collector, stmt->unit);
    collect(collector, stmt->target, ACCESS_WRITE);
    collect_all(collector, stmt->results, ACCESS_WRITE);
}

void stmt_accesses(const Stmt *stmt, const Action *action, AccessList *accesses) {
    Stmt *only = (Stmt *)stmt;
    stmts_visit((StmtList){&only, 1, 1}, collect_stmt, &(Collector){.accesses = accesses, .action = action});
}

AccessList clause_accesses(StmtList clause) {
    AccessList accesses = {0};
    FOR_EACH (const Stmt *, stmt, clause)
        stmt_accesses(stmt, NULL, &accesses);
    return accesses;
}

AccessList table_accesses(const Table *table) {
    AccessList accesses = {0};
    collect(&(Collector){.accesses = &accesses, .pos = table->pos}, table->condition, ACCESS_MATCH);
    FOR_EACH (const Key *, key, table->keys)
        collect(&(Collector){.accesses = &accesses, .pos = key->pos}, key->value, ACCESS_MATCH);
    FOR_EACH (const Action *, action, table->actions)
        stmts_visit(action->body, collect_stmt, &(Collector){.accesses = &accesses, .action = action});
    return accesses;
}

static bool has_memory(ExternKind kind) {
    return kind == EXTERN_COUNTER || kind == EXTERN_METER || kind == EXTERN_LPF || kind == EXTERN_WRED ||
           kind == EXTERN_REGISTER || kind == EXTERN_ACTION_PROFILE || kind == EXTERN_ACTION_SELECTOR;
}

static void add_memories(ExternList *memories, Extern *unit) {
    if (unit->spec->kind == EXTERN_REGISTER_ACTION)
        unit = unit->uses.at[0];
    if (!has_memory(unit->spec->kind) || CONTAINS(*memories, unit))
        return;
    PUSH(*memories, unit);
    FOR_EACH (Extern *, used, unit->uses)
        if (has_memory(used->spec->kind))
            add_memories(memories, used);
}

static void add_called_memories(Stmt *stmt, void *memories) {
    if (stmt->kind == STMT_CALL)
        add_memories(memories, stmt->unit);
}

ExternList table_memories(const Table *table) {
    ExternList memories = {0};
    FOR_EACH (Extern *, unit, table->externs)
        add_memories(&memories, unit);
    FOR_EACH (const Action *, action, table->actions)
        stmts_visit(action->body, add_called_memories, &memories);
    return memories;
}
