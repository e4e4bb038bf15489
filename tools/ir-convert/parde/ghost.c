// The chip gives the ghost thread its intrinsic fields in one container, so they become slices of one field.
#include "graph.h"

static uint32_t header_width(const Header *header) {
    return bits_below_in_header(header->fields.at[0]) + header->fields.at[0]->width;
}

static Expr *read_input(Expr *expr, void *context) {
    const Parde *parde = context;
    const Header *header =
        expr->op == OP_FIELD && expr->field->gress == GRESS_GHOST ? expr->field->header : NULL;
    if (!header || !header->fields.len || !header->fields.at[0]->is_intrinsic)
        return expr;
    if (expr->field == header->valid)
        return expr_number(1, 1);
    parde->thread->input = intrinsic_field(parde, header->name, header_width(header));
    return expr_field_slice(parde->thread->input, bits_below_in_header(expr->field) + expr->lo, expr->width);
}

static void read_inputs(Stmt *stmt, void *parde) {
    stmt_rewrite_reads(stmt, read_input, parde);
}

static void join_in_table(Parde *parde, const Table *table) {
    FOR_EACH (Key *, key, table->keys)
        key->value = expr_rewrite(key->value, read_input, parde);
    FOR_EACH (const Action *, action, table->actions)
        stmts_visit(action->body, read_inputs, parde);
}

void join_ghost_inputs(Parde *parde) {
    stmts_visit(parde->thread->control, read_inputs, parde);
    FOR_EACH (const Table *, table, parde->pipe->tables)
        join_in_table(parde, table);
    FOR_EACH (const Extern *, unit, parde->pipe->externs) {
        stmts_visit(unit->body, read_inputs, parde);
        stmts_visit(unit->overflow, read_inputs, parde);
        stmts_visit(unit->underflow, read_inputs, parde);
    }
}
