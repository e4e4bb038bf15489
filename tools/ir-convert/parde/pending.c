// Picks bits out of symbolic values by their later uses, and moves the packet's bits in them with the cursor.
#include "pending.h"

static uint8_t *merged_uses(UseFilter test, const Field *field) {
    uint8_t *merged = NEW_ARRAY(uint8_t, field->width);
    FOR_EACH (Edge, edge, test.edges) {
        if (edge_index && edge.next == test.edges.at[edge_index - 1].next)
            continue;
        const uint8_t *uses = uses_on_entry(test.liveness, edge.next, field);
        for (uint32_t i = 0; uses && i < field->width; i++)
            merged[i] |= uses[i];
    }
    return merged;
}

static bool passes(UseFilter test, uint8_t use) {
    return (use & test.all) == test.all && !(use & test.none);
}

StmtList values_with_use(const Values *values, UseFilter test) {
    StmtList writes = {0};
    FOR_EACH (Field *, field, values->fields) {
        const uint8_t *uses = merged_uses(test, field);
        for (uint32_t end = field->width, lo = end; end; end = lo) {
            const bool is_picked = passes(test, uses[end - 1]);
            while (lo && passes(test, uses[lo - 1]) == is_picked)
                lo--;
            if (is_picked)
                APPEND(writes, split_assignment(field->pos, expr_field_slice(field, lo, end - lo),
                                                expr_slice(values_get(values, field), lo, end - lo)));
        }
    }
    return writes;
}

static Expr *move_node(Expr *expr, void *bytes) {
    if (expr->op != OP_LOOKAHEAD && !expr_is_call(expr, METHOD_GET))
        return expr;
    Expr *moved = CLONE(Expr, expr);
    moved->lo += *(const int32_t *)bytes * 8;
    return moved;
}

Expr *moved_back(Expr *expr, int32_t bytes) {
    return bytes ? expr_rewrite(expr, move_node, &bytes) : expr;
}

Values values_after(StmtList writes, uint32_t bytes) {
    Values values = {0};
    FOR_EACH (const Stmt *, write, writes)
        values_set(&values, write->target, moved_back(write->value, -(int32_t)bytes));
    return values;
}

uint32_t first_byte_read(StmtList writes, uint32_t limit) {
    FOR_EACH (const Stmt *, write, writes)
        if (write->value->op == OP_LOOKAHEAD)
            limit = MIN(limit, write->value->lo / 8);
    return limit;
}

static void extend_end(const Expr *expr, void *context) {
    uint32_t *end = context;
    if (expr->op == OP_LOOKAHEAD)
        *end = MAX(*end, div_up(expr->lo + expr->width, 8));
}

uint32_t buffer_bytes_read(StmtList stmts) {
    uint32_t end = 0;
    FOR_EACH (const Stmt *, stmt, stmts) {
        expr_visit(stmt->value, extend_end, &end);
        FOR_EACH (const Expr *, arg, stmt->args)
            expr_visit(arg, extend_end, &end);
    }
    return end;
}
