// Assignments of whole values, field by field.
#include "passing.h"

void assign_bits(Expr *target, Expr *value) {
    if (!target->width || target == value)
        return;
    if (target->op != OP_FIELD && target->op != OP_ELEMENT)
        refuse(lowering.pos,
               "this writes to something whose place is not known at compile time, or to a loop's "
               "counter; use constant indices and bounds, and count in the loop's head alone");
    emit(stmt_assign(lowering.pos, target, value));
}

Expr *copy_to_temporary(Expr *value) {
    Expr *copy = fresh_temporary(value->width);
    assign_bits(copy, value);
    return copy;
}

void set_validity(const Value *header, Expr *is_valid) {
    assign_bits(header->bits, is_valid);
    for (uint32_t i = 0; header->in_union && i < header->in_union->parts.len; i++) {
        const Value *other = header->in_union->parts.at[i];
        if (!expr_equal(other->bits, header->bits))
            invalidate_headers(other);
    }
}

static bool is_invalid_header(const Value *value) {
    return value->type->kind == P4_HEADER && value->bits->op == OP_CONST && bits_is_zero(value->bits->value);
}

static void assign_in_order(const Value *target, const Value *value, bool is_whole_union) {
    value = value_as(value, target->type);
    if (target->in_union && !is_whole_union)
        set_validity(target, value->bits);
    else if (target->bits)
        assign_bits(target->bits, value->bits);
    if (is_invalid_header(value))
        return;
    FOR_EACH (const Value *, part, target->parts)
        assign_in_order(part, value->parts.at[part_index], true);
    if (target->stacks.len && value->stacks.len && here.place == WITHIN_PARSER)
        assign_bits(expr_field(target->stacks.at[0]->next_index),
                    expr_field(value->stacks.at[0]->next_index));
}

static Expr *copy_if_written(Expr *bits, void *context) {
    (void)context;
    if (reads_written_field(bits))
        return copy_to_temporary(bits);
    return bits;
}

// In `s = {s.b, s.a}`, a later statement would read what an earlier one has written.
static bool has_hazard(StmtList steps) {
    forget_usage();
    FOR_EACH (Stmt *, step, steps) {
        if (reads_written_field(step->value))
            return true;
        note_usage((StmtList){&step, 1, 1});
    }
    return false;
}

void assign_value(const Value *target, const Value *value) {
    if (target == value)
        return;
    const uint32_t start = here.out->len;
    assign_in_order(target, value, false);
    if (here.out->len - start < 2 || !has_hazard(statements_from(start)))
        return;
    note_usage(take_from(start));
    assign_in_order(target, value_map(value, copy_if_written, NULL), false);
}

void invalidate_headers(const Value *value) {
    if (value->type->kind == P4_HEADER) {
        assign_bits(value->bits, expr_number(1, 0));
        LAST(*here.out)->count = here.place == WITHIN_PARSER;
        return;
    }
    FOR_EACH (const Value *, part, value->parts)
        invalidate_headers(part);
}

const Value *saved_before(const Value *value, uint32_t start) {
    if (start == here.out->len)
        return value;
    const StmtList since = take_from(start);
    forget_usage();
    note_usage(since);
    value = value_map(value, copy_if_written, NULL);
    APPEND(*here.out, since);
    return value;
}
