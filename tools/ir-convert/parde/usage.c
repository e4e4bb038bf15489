// Finds which of a thread's fields are read after the parser, and which are ever set. The analysis is
// flow-insensitive: it looks at each statement once, in any order.
#include "graph.h"
#include "pipefit/layout.h"

static void mark_header(Map *set, const Header *header) {
    mark(set, header->valid);
    FOR_EACH (const Field *, field, header->fields)
        mark(set, field);
}

static void mark_bits(const Expr *expr, void *set) {
    if (expr->op == OP_FIELD)
        mark(set, expr->field);
    if (expr->op != OP_ELEMENT)
        return;
    FOR_EACH (const Header *, element, expr->stack->elements)
        mark(set, element_member(expr, element));
}

static void note_reads(Parde *parde, const Expr *expr) {
    expr_visit(expr, mark_bits, &parde->is_read);
}

static void note_all_reads(Parde *parde, ExprList exprs) {
    FOR_EACH (const Expr *, expr, exprs)
        note_reads(parde, expr);
}

uint32_t possible_values_of(const Parde *parde, const Field *field) {
    const uint32_t *mask = map_get_by_address(&parde->possible_values, field);
    return mask ? *mask : 0;
}

static void note_value(Parde *parde, const Expr *target, const Expr *value) {
    enum { WIDEST = 5 };
    const Field *field = target->field;
    if (!field || !field->is_intrinsic || field->width > WIDEST)
        return;
    const bool is_known = value && value->op == OP_CONST && target->width == field->width;
    const uint32_t possible = is_known ? 1U << bits_low(value->value) : bit_run(0, 1U << field->width);
    uint32_t *mask = NEW(uint32_t);
    *mask = possible_values_of(parde, field) | possible;
    map_put_by_address(&parde->possible_values, field, mask);
}

static void note_write(Parde *parde, const Expr *target, const Expr *value) {
    note_value(parde, target, value);
    note_all_reads(parde, target->args);
    if (!value || !expr_is_number(value, 0) || (target->field && target->field->is_intrinsic))
        mark_bits(target, &parde->is_set);
}

static void note_statement(Stmt *stmt, void *context) {
    Parde *parde = context;
    if (stmt->kind == STMT_ASSIGN)
        note_write(parde, stmt->target, stmt->value);
    FOR_EACH (const Expr *, result, stmt->results)
        note_write(parde, result, NULL);
    note_reads(parde, stmt->value);
    note_reads(parde, stmt->index);
    note_all_reads(parde, stmt->args);
    for (uint32_t i = 0; stmt->stack && i < stmt->stack->elements.len; i++) {
        mark_header(&parde->is_read, stmt->stack->elements.at[i]);
        mark_header(&parde->is_set, stmt->stack->elements.at[i]);
    }
}

static void note_table(Parde *parde, const Table *table) {
    note_reads(parde, table->condition);
    FOR_EACH (const Key *, key, table->keys)
        note_reads(parde, key->value);
    FOR_EACH (const Action *, action, table->actions)
        stmts_visit(action->body, note_statement, parde);
}

static void note_extern(Parde *parde, const Extern *unit) {
    stmts_visit(unit->body, note_statement, parde);
    stmts_visit(unit->overflow, note_statement, parde);
    stmts_visit(unit->underflow, note_statement, parde);
    note_all_reads(parde, unit->inputs);
}

static void note_input(Parde *parde, const Field *field) {
    mark(&parde->is_read, field);
    if (field->flag)
        mark(&parde->is_read, field->flag);
}

static void note_deparser(Parde *parde, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits) {
        mark(&parde->is_read, emit->when);
        note_all_reads(parde, emit->parts);
    }
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        note_input(parde, set->selector);
        note_reads(parde, set->session);
        note_all_reads(parde, set->parts);
    }
    FOR_EACH (const Field *, field, deparser->intrinsics)
        note_input(parde, field);
}

void find_field_usage(Parde *parde) {
    const Thread *thread = parde->thread;
    const NodeList nodes = all_nodes(parde);
    FOR_EACH (const Node *, node, nodes)
        FOR_EACH (const Stmt *, write, node->writes)
            note_write(parde, write->target, write->value);
    stmts_visit(thread->control, note_statement, parde);
    stmts_visit(parde->epilogue, note_statement, parde);
    FOR_EACH (const Table *, table, parde->pipe->tables)
        if (table->gress == thread->gress)
            note_table(parde, table);
    FOR_EACH (const Extern *, unit, parde->pipe->externs)
        if (unit->gress == thread->gress)
            note_extern(parde, unit);
    if (thread->deparser)
        note_deparser(parde, thread->deparser);
}
