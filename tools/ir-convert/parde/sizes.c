// sizeInBits and sizeInBytes of a flexible header, which are known once it is laid out.
#include "../parde.h"
#include "pipefit/rules.h"
#include "pipefit/shape.h"

static Expr *with_size(Expr *expr, void *context) {
    (void)context;
    if (expr->op != OP_SIZE)
        return expr;
    return expr_number(expr->width, header_size(expr->field->header));
}

static void resolve(const Slot *slot, void **place, void *context) {
    if (slot->kind != SLOT_RECORD)
        return;
    if (slot->shape == SHAPE_Expr) {
        if (expr_contains_op(*place, OP_SIZE))
            *place = simplify(expr_rewrite(*place, with_size, NULL));
        return;
    }
    shape_visit_children(slot->shape, *place, resolve, context);
    if (slot->shape != SHAPE_Stmt)
        return;
    Stmt *call = *place;
    if (call->kind != STMT_CALL || !call->value)
        return;
    if (call->value->op != OP_CONST)
        diag_fatal(EXIT_PROGRAM, call->pos, "adjust_byte_count must be known at compile time");
    call->count = (uint32_t)bits_low(call->value->value);
    call->value = NULL;
}

void resolve_header_sizes(Pipe *pipe) {
    shape_visit_children(SHAPE_Pipe, pipe, resolve, NULL);
}
