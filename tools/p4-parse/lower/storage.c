// Flattens variables into the pipe's fields, headers and stacks.
#include "lower.h"

// `like` is the pattern for the fields: what the enclosing types have said of them so far.
static const Value *new_storage(const P4Type *type, Field like);

static Field *add_field(Field field) {
    count_expansion();
    ADD_TO_POOL(lowering.pipe->fields, CLONE(Field, &field));
    if (field.header && field.kind != FIELD_VALID)
        PUSH(field.header->fields, LAST(lowering.pipe->fields));
    return LAST(lowering.pipe->fields);
}

static Field *add_companion(const Field *of, const char *suffix, FieldKind kind, uint32_t width) {
    Field field = {.name = text_format("%s.%s", of->name, suffix),
                   .width = width,
                   .gress = of->gress,
                   .kind = kind,
                   .pos = of->pos};
    if (of->kind == FIELD_STATEFUL)
        field.kind = FIELD_STATEFUL;
    if (kind == FIELD_VALID)
        field.header = of->header;
    return add_field(field);
}

static const Value *new_scalar(const P4Type *type, Field like) {
    like.width = scalar_width(type);
    if (!like.width)
        return value_default(type);
    Field *field = add_field(like);
    Value *value = MAKE(Value, .type = type, .bits = expr_field(field));
    if (type->kind == P4_VARBIT) {
        field->length = add_companion(field, "$length", FIELD_METADATA, P4_INDEX_BITS);
        PUSH(value->parts, value_scalar(type_bits(P4_INDEX_BITS, false), expr_field(field->length)));
    }
    return value;
}

static Field part_like(const P4Type *type, uint32_t index, Field like) {
    like.name = text_format("%s%s", like.name, part_suffix(type, index));
    if (!type_is_record(type))
        return like;
    const Decl *member = type->decl->members.at[index];
    like.annotations = lower_annotations(member->annotations);
    like.is_padding |= find_annotation(member->annotations, "padding") != NULL;
    like.is_flexible |= find_annotation(member->annotations, "flexible") ||
                        find_annotation(type->decl->annotations, "flexible");
    if (!like.is_intrinsic)
        like.pos = member->pos;
    return like;
}

static void start_header(Value *value, Field *like) {
    value->header = MAKE(Header, .name = like->name, .gress = like->gress, .type = lower_type(value->type),
                         .pos = like->pos);
    ADD_TO_POOL(lowering.pipe->headers, value->header);
    like->header = value->header;
    if (like->kind != FIELD_STATEFUL)
        like->kind = FIELD_HEADER;
    value->header->valid = add_companion(like, "$valid", FIELD_VALID, 1);
    value->bits = expr_field(value->header->valid);
}

static void add_stacks(Value *value, const Field *like) {
    const P4Type *type = value->type->element;
    const bool is_union = type->kind == P4_UNION;
    Field *next_index = add_companion(like, "$next", FIELD_METADATA, P4_INDEX_BITS);
    const uint32_t stack_count = is_union ? type->fields.len : 1;
    for (uint32_t member = 0; member < stack_count; member++) {
        const char *suffix = is_union ? part_suffix(type, member) : "";
        Stack *stack = MAKE(Stack, .name = text_format("%s%s", like->name, suffix), .next_index = next_index);
        FOR_EACH (const Value *, element, value->parts)
            PUSH(stack->elements, (is_union ? element->parts.at[member] : element)->header);
        ADD_TO_POOL(lowering.pipe->stacks, stack);
        PUSH(value->stacks, stack);
    }
}

static const Value *new_storage(const P4Type *type, Field like) {
    if (type_is_scalar(type) || type->kind == P4_VARBIT)
        return new_scalar(type, like);
    if (!type_is_record(type) && type->kind != P4_STACK && type->kind != P4_TUPLE && type->kind != P4_RECORD)
        refuse(like.pos, "'%s' cannot be stored, since it is of the type %s", like.name, type_text(type));
    count_expansion();
    Value *value = MAKE(Value, .type = type);
    if (type->kind == P4_HEADER)
        start_header(value, &like);
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        Value *part = (Value *)new_storage(type_part(type, i), part_like(type, i, like));
        part->in_union = type->kind == P4_UNION ? value : NULL;
        PUSH(value->parts, part);
    }
    if (type->kind == P4_STACK && type->size &&
        (type->element->kind == P4_HEADER || type->element->kind == P4_UNION))
        add_stacks(value, &like);
    return value;
}

static Field root(const char *name, FieldKind kind, Pos pos) {
    if (here.place == WITHIN_REGISTER_ACTION)
        kind = FIELD_STATEFUL;
    return (Field){.name = name, .gress = lowering.gress, .pos = pos, .kind = kind};
}

const Value *new_variable(const P4Type *type, const char *name, Pos pos) {
    return new_storage(type, root(unique_name(&lowering.thread_names, name), FIELD_METADATA, pos));
}

const Value *new_intrinsic(const P4Type *type, const char *name, Pos pos) {
    Field like = root(unique_name(&lowering.thread_names, name), FIELD_METADATA, pos);
    like.is_intrinsic = true;
    return new_storage(type, like);
}

const Value *new_temporaries(const P4Type *type) {
    return new_storage(
        type, root(text_format("$t$%u", lowering.pipe->made_names++), FIELD_TEMPORARY, lowering.pos));
}

Expr *fresh_temporary(uint32_t width) {
    return new_temporaries(type_bits(width, false))->bits;
}

void drop_discarded_fields(void) {
    const FieldList all = lowering.pipe->fields;
    lowering.pipe->fields = (FieldList){0};
    FOR_EACH (Field *, field, all)
        if (field->width)
            ADD_TO_POOL(lowering.pipe->fields, field);
}
