// Elements of stacks. Only a stack of headers or unions in storage is one for the IR; the others are their
// elements.
#include "lower.h"
#include "pipefit/number.h"

typedef struct {
    Stack *stack;
    Expr *index;
} ElementPlace;

// A length is no field of its header, so it can be read here but not written.
static Expr *varbit_length(const ElementPlace *place) {
    if (place->stack->elements.len > MAX_NESTING)
        refuse(lowering.pos, "a variable can choose among at most %d headers with a varbit", MAX_NESTING);
    Expr *length = expr_number(P4_INDEX_BITS, 0), *index = place->index;
    FOR_EACH (const Header *, element, place->stack->elements)
        FOR_EACH (const Field *, field, element->fields)
            if (field->length && (index->width >= P4_INDEX_BITS || element_index >> index->width == 0))
                length = expr_mux(expr_binary(OP_EQUAL, index, expr_number(index->width, element_index)),
                                  expr_field(field->length), length);
    return length;
}

static Expr *as_element(Expr *bits, void *context) {
    const ElementPlace *place = context;
    const Header *first = place->stack->elements.at[0];
    const int32_t number =
        bits->field == first->valid ? (int32_t)first->fields.len : INDEX_OF(first->fields, bits->field);
    if (number < 0)
        return varbit_length(place);
    Expr *element =
        MAKE(Expr, .op = OP_ELEMENT, .width = bits->width, .stack = place->stack, .index = (uint32_t)number);
    PUSH(element->args, place->index);
    return element;
}

static Value *header_at(const Value *first, Stack *stack, Expr *index, bool is_next) {
    Value *header = CLONE(Value, value_map(first, as_element, &(ElementPlace){stack, index}));
    header->next_of = is_next ? stack : NULL;
    return header;
}

// The other members of the next union are invalid still, so filling one need not touch them.
static const Value *element_at(const Value *stack, Expr *index, bool is_next) {
    const Value *first = stack->parts.at[0];
    if (first->type->kind == P4_HEADER)
        return header_at(first, stack->stacks.at[0], index, is_next);
    Value *whole = MAKE(Value, .type = first->type);
    FOR_EACH (const Value *, member, first->parts) {
        Value *header = header_at(member, stack->stacks.at[member_index], index, is_next);
        header->in_union = is_next ? NULL : whole;
        PUSH(whole->parts, header);
    }
    return whole;
}

// Out of bounds it reads as zero, as an element of a Stack does.
static const Value *choose_element(const Value *stack, Expr *index, Pos pos) {
    if (stack->parts.len > MAX_NESTING)
        refuse(pos, "a variable can choose among at most %d elements of this type", MAX_NESTING);
    const Value *chosen = value_default(stack->type->element);
    for (uint32_t i = stack->parts.len; i--;)
        if (index->width >= P4_INDEX_BITS || i >> index->width == 0)
            chosen = value_choose(expr_binary(OP_EQUAL, index, expr_number(index->width, i)),
                                  stack->parts.at[i], chosen);
    return chosen;
}

const Value *stack_element(const Value *stack, const Value *index, Pos pos) {
    const Integer number = value_number(index);
    uint32_t slot;
    if (!number && !stack->stacks.len)
        return choose_element(stack, index->bits, pos);
    if (!number && here.saves_indices)
        return element_at(stack, copy_to_temporary(index->bits), false);
    if (!number)
        return element_at(stack, index->bits, false);
    if (!integer_within(number, UINT32_MAX, &slot) || slot >= stack->parts.len)
        refuse(pos, "%s has no element %s", type_text(stack->type), integer_text(number));
    return stack->parts.at[slot];
}

const Value *stack_member(const Value *stack, Builtin member, Pos pos) {
    if (!stack->stacks.len)
        refuse(pos,
               "the parser keeps a place only in a stack of headers or unions, which %s is not; use an index",
               type_text(stack->type));
    Expr *next = expr_field(stack->stacks.at[0]->next_index);
    Expr *last = expr_binary(OP_ADD, next, expr_const(bits_ones(P4_INDEX_BITS)));
    if (member == BUILTIN_LAST_INDEX)
        return value_scalar(type_bits(P4_INDEX_BITS, false), last);
    return element_at(stack, member == BUILTIN_NEXT ? next : last, member == BUILTIN_NEXT);
}

void shift_stack(const Value *stack, bool is_push, uint32_t count) {
    const uint32_t size = stack->parts.len;
    if (stack->stacks.len > 1 && here.place == WITHIN_PARSER)
        refuse(lowering.pos, "a parser cannot shift a stack of unions; do that in the control");
    if (stack->stacks.len == 1 && count) {
        const StmtKind kind = is_push ? STMT_PUSH_FRONT : STMT_POP_FRONT;
        emit(MAKE(Stmt, .kind = kind, .pos = lowering.pos, .stack = stack->stacks.at[0],
                  .count = MIN(count, size)));
        return;
    }
    for (uint32_t done = 0; count && done < size; done++) {
        const uint32_t to = is_push ? size - 1 - done : done;
        const uint32_t from = is_push ? to - count : to + count;
        if (count < size - done)
            assign_value(stack->parts.at[to], stack->parts.at[from]);
        else
            invalidate_headers(stack->parts.at[to]);
    }
}
