// Reports breaches, each once.
#include "check.h"

void breach(Checker *checker, Pos pos, const char *rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format("%s [%s]", text_vformat(format, arguments), rule);
    va_end(arguments);
    if (!map_get(&checker->reported, message))
        diag_error(pos, "%s", message);
    map_put(&checker->reported, message, checker);
}

Pos logical_pos(const LogicalTable *logical) {
    if (logical->table)
        return logical->table->pos;
    return logical->gateway->conditions.len ? logical->gateway->conditions.at[0]->pos : (Pos){0};
}

PieceList field_pieces(const Checker *checker, const Field *field) {
    return layout_pieces(checker->layout, expr_field((Field *)field));
}

PieceList pieces_if_field(const Checker *checker, const Expr *expr) {
    return expr && expr->op == OP_FIELD ? layout_pieces(checker->layout, expr) : (PieceList){0};
}
