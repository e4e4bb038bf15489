// P4's types as the IR has them.
#include "lower.h"
#include "pipefit/number.h"

bool type_is_scalar(const P4Type *type) {
    const P4TypeKind kind = type_base(type)->kind;
    return kind == P4_BITS || kind == P4_BOOL || kind == P4_ENUM || kind == P4_ERROR || kind == P4_MATCH_KIND;
}

static DeclList members_of(const P4Type *type) {
    return type->kind == P4_ERROR ? lowering.ast->errors->members : type->decl->members;
}

uint32_t scalar_width(const P4Type *type) {
    enum { MATCH_KIND_BITS = 8 };
    type = type_base(type);
    switch (type->kind) {
    case P4_BOOL: return 1;
    case P4_MATCH_KIND: return MATCH_KIND_BITS;
    case P4_ENUM:
    case P4_ERROR: return MAX(1, log2_up(members_of(type).len));
    default: return type->size;
    }
}

static const char *part_name(const P4Type *type, uint32_t index) {
    if (type->kind == P4_STACK)
        return text_format("[%u]", index);
    if (type->kind == P4_RECORD)
        return type->literal->items.at[index]->name->text;
    if (type_is_record(type))
        return type->decl->members.at[index]->name->text;
    return text_format("f%u", index);
}

const char *part_suffix(const P4Type *type, uint32_t index) {
    if (type->kind == P4_STACK)
        return part_name(type, index);
    return text_format(".%s", part_name(type, index));
}

static void describe_enum(Type *lowered, const P4Type *type) {
    const DeclList members = members_of(type);
    lowered->kind = TYPE_ENUM;
    lowered->is_serializable = type->element;
    FOR_EACH (const Decl *, member, members) {
        const Integer value = member->value ? member->value->number : integer_of(member_index);
        PUSH(lowered->members,
             MAKE(TypeMember, .name = member->name->text, .value = bits_from_mpz(lowered->width, value)));
    }
}

static void describe_parts(Type *lowered, const P4Type *type) {
    lowered->kind = type->kind == P4_HEADER ? TYPE_HEADER : TYPE_STRUCT;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        TypeMember *member =
            MAKE(TypeMember, .name = part_name(type, i), .type = lower_type(type_part(type, i)));
        if (!member->type)
            continue;
        if (type_is_record(type))
            member->annotations = lower_annotations(type->decl->members.at[i]->annotations);
        lowered->width += member->type->width;
        PUSH(lowered->members, member);
    }
}

static Type *describe(const P4Type *type) {
    const P4Type *base = type_base(type);
    Type *lowered = NEW(Type);
    if (type->decl) {
        lowered->name = type->decl->name->text;
        lowered->annotations = lower_annotations(type->decl->annotations);
    } else if (type->kind == P4_ERROR) {
        lowered->name = "error";
    }
    if (!type_is_scalar(type) && type->kind != P4_VARBIT) {
        describe_parts(lowered, type);
        return lowered;
    }
    lowered->width = scalar_width(type);
    if (base->kind == P4_BOOL)
        lowered->kind = TYPE_BOOL;
    else if (base->kind == P4_VARBIT)
        lowered->kind = TYPE_VARBIT;
    else
        lowered->kind = base->is_signed ? TYPE_SIGNED : TYPE_BITS;
    if (type->kind == P4_ENUM || type->kind == P4_ERROR)
        describe_enum(lowered, type);
    return lowered;
}

// Two types have the same key if and only if they are the same.
static NumberList key_of(const P4Type *type) {
    NumberList key = {0};
    const uint64_t decl = (uintptr_t)(type->kind == P4_RECORD ? (const void *)type->literal : type->decl);
    const uint32_t words[] = {type->kind, type->size, type->is_signed, (uint32_t)decl,
                              (uint32_t)(decl >> 32)};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        PUSH(key, words[i]);
    if (type->decl && !type->arguments.len)
        return key;
    for (uint32_t i = 0; i < (type->element ? 1 : type->fields.len); i++) {
        const Type *part = lower_type(type_part(type, i));
        PUSH(key, part ? part->id : UINT32_MAX);
    }
    return key;
}

Type *lower_type(const P4Type *type) {
    if (!type_is_scalar(type) && !type_is_record(type) && type->kind != P4_VARBIT && type->kind != P4_STACK &&
        type->kind != P4_TUPLE && type->kind != P4_RECORD)
        return NULL;
    const NumberList key = key_of(type);
    Type *lowered = map_find(&lowering.types, key.at, key.len * sizeof *key.at);
    if (!lowered) {
        lowered = describe(type);
        ADD_TO_POOL(lowering.module->types, lowered);
        *map_slot(&lowering.types, key.at, key.len * sizeof *key.at) = lowered;
    }
    return lowered;
}
