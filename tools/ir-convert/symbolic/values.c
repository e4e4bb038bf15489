// The store of a symbolic execution: it maps each field to an expression over the fields' first values.
// Expressions are folded as values are put into them, so that constants and copied bits show.
#include "values.h"

Expr *values_get(const Values *values, Field *field) {
    Expr *value = map_get_by_address(&values->by_field, field);
    return value ? value : expr_field(field);
}

void values_set(Values *values, const Expr *target, Expr *value) {
    Field *field = target->field;
    value = expr_deposit(values_get(values, field), target->lo, value);
    if (!map_get_by_address(&values->by_field, field))
        PUSH(values->fields, field);
    map_put_by_address(&values->by_field, field, value);
}

Values values_copy(const Values *values) {
    Values copy = {0};
    FOR_EACH (Field *, field, values->fields)
        values_set(&copy, expr_field(field), values_get(values, field));
    return copy;
}

static int by_id(const void *a, const void *b) {
    return COMPARE((*(Field *const *)a)->id, (*(Field *const *)b)->id);
}

const char *values_text(const Values *values) {
    FieldList fields = {0};
    APPEND(fields, values->fields);
    SORT(fields, by_id);
    TextList parts = {0};
    FOR_EACH (Field *, field, fields) {
        const Expr *value = values_get(values, field);
        if (!expr_equal(value, expr_field(field)))
            PUSH(parts, text_format("%u=%s", field->id, expr_text(value, NULL)));
    }
    return text_join(parts, ";");
}

static Expr *substitute(Expr *expr, void *values) {
    if (expr->op == OP_FIELD)
        return expr_slice(values_get(values, expr->field), expr->lo, expr->width);
    return fold_node(expr);
}

Expr *values_apply(const Values *values, Expr *expr) {
    return expr_rewrite(expr, substitute, (void *)values);
}

StmtList split_assignment(Pos pos, Expr *target, Expr *value) {
    const ExprList parts = expr_parts(value);
    StmtList assignments = {0};
    uint32_t lo = value->width;
    FOR_EACH (Expr *, part, parts) {
        lo -= part->width;
        Expr *piece = expr_slice(target, lo, part->width);
        if (!expr_equal(piece, part))
            PUSH(assignments, stmt_assign(pos, piece, part));
    }
    return assignments;
}
