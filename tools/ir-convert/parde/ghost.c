// The chip gives the ghost thread its intrinsic fields in one container, so they become slices of one field.
#include "graph.h"

static Expr *read_input(Expr *expr, void *context) {
    const Parde *parde = context;
    const Header *header =
        expr->op == OP_FIELD && expr->field->gress == GRESS_GHOST ? expr->field->header : NULL;
    if (!header || !header->fields.len || !header->fields.at[0]->is_intrinsic)
        return expr;
    if (expr->field == header->valid)
        return expr_number(1, 1);
    parde->thread->input = intrinsic_field(parde, header->name, header_bits(header));
    return expr_field_slice(parde->thread->input, bits_below_in_header(expr->field) + expr->lo, expr->width);
}

void join_ghost_inputs(Parde *parde) {
    rewrite_control_reads(parde->pipe, read_input, parde);
}
