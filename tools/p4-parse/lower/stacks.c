// Elements of stacks. Only a stack of headers in storage is one for the IR; the others are their elements.
#include "lower.h"

typedef struct {
    Stack *stack;
    Expr *index;
} ElementPlace;

static Expr *as_element(Expr *bits, void *context) {
    const ElementPlace *place = context;
    const Header *first = place->stack->elements.at[0];
    const int32_t number =
        bits->field == first->valid ? (int32_t)first->fields.len : INDEX_OF(first->fields, bits->field);
    if (number < 0)
        return bits; // a varbit's length, which only `extract` sets
    Expr *element =
        MAKE(Expr, .op = OP_ELEMENT, .width = bits->width, .stack = place->stack, .index = (uint32_t)number);
    PUSH(element->args, place->index);
    return element;
}

static const Value *element_at(const Value *stack, Expr *index) {
    if (here.pins_indices)
        index = copy_to_temporary(index);
    return value_map(stack->parts.at[0], as_element, &(ElementPlace){stack->stack, index});
}

// Out of bounds it reads as zero, as an element of a Stack does.
static const Value *choose_element(const Value *stack, Expr *index, Pos pos) {
    if (stack->parts.len > MAX_NESTING)
        refuse(pos, "a variable can choose among at most %d elements of this type", MAX_NESTING);
    const Value *chosen = value_default(stack->type->element);
    for (uint32_t i = stack->parts.len; i--;)
        if (index->width >= INDEX_BITS || i >> index->width == 0)
            chosen = value_choose(expr_binary(OP_EQUAL, index, expr_number(index->width, i)),
                                  stack->parts.at[i], chosen);
    return chosen;
}

const Value *stack_element(const Value *stack, const Value *index, Pos pos) {
    const Integer number = value_number(index);
    uint32_t slot;
    if (!number)
        return stack->stack ? element_at(stack, index->bits) : choose_element(stack, index->bits, pos);
    if (!integer_within(number, UINT32_MAX, &slot) || slot >= stack->parts.len)
        refuse(pos, "%s has no element %s", type_text(stack->type), integer_text(number));
    return stack->parts.at[slot];
}

const Value *stack_member(const Value *stack, Builtin member, Pos pos) {
    if (!stack->stack)
        refuse(pos, "the parser keeps a place only in a stack of headers, which %s is not; use an index",
               type_text(stack->type));
    Expr *next = expr_field(stack->stack->next_index);
    Expr *last = expr_binary(OP_ADD, next, expr_const(bits_ones(INDEX_BITS)));
    if (member == BUILTIN_LAST_INDEX)
        return value_scalar(type_bits(INDEX_BITS, false), last);
    Value *element =
        CLONE(Value, value_map(stack->parts.at[0], as_element,
                               &(ElementPlace){stack->stack, member == BUILTIN_NEXT ? next : last}));
    element->next_of = member == BUILTIN_NEXT ? stack->stack : NULL;
    return element;
}

void shift_stack(const Value *stack, bool is_push, uint32_t count) {
    const uint32_t size = stack->parts.len;
    if (stack->stack && count) {
        emit(MAKE(Stmt, .kind = is_push ? STMT_PUSH_FRONT : STMT_POP_FRONT, .pos = lowering.pos,
                  .stack = stack->stack, .count = count < size ? count : size));
        return;
    }
    for (uint32_t done = 0; count && done < size; done++) {
        const uint32_t to = is_push ? size - 1 - done : done;
        if (count < size - done)
            assign(stack->parts.at[to], stack->parts.at[is_push ? to - count : to + count]);
        else
            invalidate_headers(stack->parts.at[to]);
    }
}
