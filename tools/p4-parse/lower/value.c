// Making, walking and comparing values.
#include "lower.h"

const Value *value_scalar(const P4Type *type, Expr *bits) {
    return MAKE(Value, .type = type, .bits = bits);
}

const Value *value_bool(Expr *bit) {
    return value_scalar(type_simple(P4_BOOL), bit);
}

const Value *value_of_number(const P4Type *type, Integer number) {
    if (!type_is_scalar(type))
        return MAKE(Value, .type = type_simple(P4_INTEGER), .number = number);
    return value_scalar(type, expr_const(bits_from_mpz(scalar_width(type), number)));
}

Integer value_number(const Value *value) {
    if (!type_is_scalar(value->type) || value->bits->op != OP_CONST)
        return value->number;
    mpz_t number;
    mpz_init(number);
    bits_to_mpz(number, value->bits->value, type_base(value->type)->is_signed);
    const Integer kept = integer_copy(number);
    mpz_clear(number);
    return kept;
}

const Value *value_as(const Value *value, const P4Type *type) {
    if (value->number)
        return value_of_number(type, value->number);
    return value;
}

static bool has_parts(const P4Type *type) {
    return type_is_record(type) || type->kind == P4_STACK || type->kind == P4_TUPLE ||
           type->kind == P4_RECORD;
}

const Value *value_default(const P4Type *type) {
    count_expansion();
    if (type_is_scalar(type) || type->kind == P4_INTEGER)
        return value_of_number(type, integer_of(0));
    Value *value = MAKE(Value, .type = type);
    if (type->kind == P4_STRING)
        value->text = "";
    if (type->kind == P4_HEADER)
        value->bits = expr_number(1, 0);
    if (type->kind == P4_VARBIT) {
        value->bits = expr_number(type->size, 0);
        PUSH(value->parts, value_default(type_bits(P4_INDEX_BITS, false)));
    }
    for (uint32_t i = 0; has_parts(type) && i < type_part_count(type); i++)
        PUSH(value->parts, value_default(type_part(type, i)));
    return value;
}

const Value *value_build(const P4Type *type, const char *name, BitsMaker *make, void *context) {
    count_expansion();
    if (type_is_scalar(type)) {
        Expr *bits = scalar_width(type) ? make(type, name, context) : expr_number(0, 0);
        return value_scalar(type, bits);
    }
    if (!has_parts(type) || type->kind == P4_UNION)
        refuse(lowering.pos, "'%s' must have a fixed layout, which %s does not", name, type_text(type));
    Value *value = MAKE(Value, .type = type);
    if (type->kind == P4_HEADER)
        value->bits = expr_number(1, 1);
    for (uint32_t i = 0; i < type_part_count(type); i++)
        PUSH(value->parts,
             value_build(type_part(type, i), text_format("%s%s", name, part_suffix(type, i)), make, context));
    return value;
}

static Value *changeable(const Value *value) {
    Value *copy = MAKE(Value, .type = value->type, .bits = value->bits, .in_union = value->in_union);
    APPEND(copy->parts, value->parts);
    return copy;
}

// The members of a copied union exclude each other, and not those of the original.
static void rejoin_members(Value *whole) {
    FOR_EACH (const Value *, part, whole->parts) {
        Value *member = CLONE(Value, part);
        member->in_union = part->in_union ? whole : NULL;
        whole->parts.at[part_index] = member;
    }
}

const Value *value_map(const Value *value, ExprRewriter replace, void *context) {
    Value *changed = NULL;
    Expr *bits = value->bits;
    if (bits && bits->width)
        bits = replace(bits, context);
    if (bits != value->bits)
        (changed = changeable(value))->bits = bits;
    for (uint32_t i = 0; i < value->parts.len; i++) {
        const Value *part = value_map(value->parts.at[i], replace, context);
        if (part == value->parts.at[i])
            continue;
        if (!changed)
            changed = changeable(value);
        changed->parts.at[i] = part;
    }
    if (changed && changed->type->kind == P4_UNION)
        rejoin_members(changed);
    return changed ? changed : value;
}

static Expr *collect(Expr *bits, void *list) {
    PUSH(*(ExprList *)list, bits);
    return bits;
}

ExprList value_bits(const Value *value) {
    ExprList all = {0};
    value_map(value, collect, &all);
    return all;
}

static void collect_data(const Value *value, ExprList *data) {
    if (value->number || value->text || value->instance)
        refuse(lowering.pos, "data needs a width, which %s does not have", type_text(value->type));
    if (value->bits && value->type->kind != P4_HEADER) {
        if (value->bits->width)
            PUSH(*data, value->bits);
        return;
    }
    FOR_EACH (const Value *, part, value->parts)
        collect_data(part, data);
}

ExprList value_data(const Value *value) {
    ExprList data = {0};
    collect_data(value, &data);
    return data;
}

Expr *bit_and(Expr *a, Expr *b) {
    if (a->op == OP_CONST)
        return bits_is_zero(a->value) ? a : b;
    if (b->op == OP_CONST)
        return bit_and(b, a);
    return expr_binary(OP_AND, a, b);
}

Expr *bit_or(Expr *a, Expr *b) {
    if (a->op == OP_CONST)
        return bits_is_zero(a->value) ? b : a;
    if (b->op == OP_CONST)
        return bit_or(b, a);
    return expr_binary(OP_OR, a, b);
}

Expr *bit_not(Expr *a) {
    return a->op == OP_NOT ? a->args.at[0] : expr_unary(OP_NOT, a);
}

// In halves, so that a long stack does not give a deep expression.
static Expr *parts_equal(const Value *const *a, const Value *const *b, uint32_t count) {
    if (count <= 1)
        return count ? values_equal(*a, *b) : expr_number(1, 1);
    Expr *first = parts_equal(a, b, count / 2);
    return bit_and(first, parts_equal(a + count / 2, b + count / 2, count - count / 2));
}

Expr *values_equal(const Value *a, const Value *b) {
    count_expansion();
    if (a->number || b->number)
        return expr_number(1, mpz_cmp(value_number(a), value_number(b)) == 0);
    if (a->text || a->parts.len != b->parts.len)
        return expr_number(1, a->text && text_equal(a->text, b->text));
    Expr *parts = parts_equal(a->parts.at, b->parts.at, a->parts.len);
    if (a->type->kind == P4_HEADER)
        parts = bit_or(bit_not(a->bits), parts);
    if (a->bits && a->bits->width)
        return bit_and(expr_binary(OP_EQUAL, a->bits, b->bits), parts);
    return parts;
}

const Value *value_choose(Expr *condition, const Value *if_true, const Value *if_false) {
    count_expansion();
    if (if_true->number || if_true->text || if_true->instance || if_true->parts.len != if_false->parts.len)
        refuse(lowering.pos, "a value of the type %s must be chosen at compile time",
               type_text(if_true->type));
    Value *chosen = MAKE(Value, .type = if_true->type, .bits = if_true->bits);
    if (chosen->bits && chosen->bits->width)
        chosen->bits = expr_mux(condition, if_true->bits, if_false->bits);
    FOR_EACH (const Value *, part, if_true->parts)
        PUSH(chosen->parts, value_choose(condition, part, if_false->parts.at[part_index]));
    return chosen;
}
