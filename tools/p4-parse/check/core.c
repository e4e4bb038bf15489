// The rules for the externs of core.p4 and of the architecture that their signatures cannot state.
#include "check.h"

void check_known_function(AstExpr *call) {
    const Name *name = call->decl->name;
    if (name_is(name, "verify") && (!checking.block || checking.block->kind != DECL_PARSER))
        type_error(call->pos, "only a parser can call 'verify'");
    call->is_static =
        name_is(name, "sizeInBits") || name_is(name, "sizeInBytes") || name_is(name, "static_assert");
    if (!name_is(name, "static_assert") || !call->items.len)
        return;
    const AstExpr *first = call->items.at[0]->value, *last = LAST(call->items)->value;
    const AstExpr *condition = first->text ? last : first;
    const char *message = first->text ? first->text : last->text;
    call->number = condition->number;
    if (call->number && mpz_sgn(call->number) == 0)
        type_error(call->pos, "static_assert failed%s", text_prefixed(": ", message));
}

// extract and emit take only what has a form in a packet.
static bool is_emittable(const P4Type *type) {
    if (type->kind == P4_STACK)
        return is_emittable(type->element);
    if (type->kind != P4_STRUCT && type->kind != P4_TUPLE)
        return type->kind == P4_HEADER || type->kind == P4_UNION || type->kind == P4_VARIABLE ||
               type->kind == P4_UNKNOWN;
    FOR_EACH (const P4Type *, field, type->fields)
        if (!is_emittable(field))
            return false;
    return true;
}

static uint32_t count_varbits(const P4Type *type) {
    uint32_t count = type->kind == P4_VARBIT;
    FOR_EACH (const P4Type *, field, type->fields)
        count += count_varbits(field);
    return count;
}

void check_packet_method(const AstExpr *call, const P4Type *object) {
    if (call->generics->types.len != 1 || call->generics->types.at[0]->is_generic ||
        call->generics->types.at[0]->kind == P4_UNKNOWN)
        return;
    const P4Type *type = call->generics->types.at[0];
    const Name *method = call->decl->name;
    if (name_is(object->decl->name, "packet_out") && name_is(method, "emit") && !is_emittable(type))
        type_error(call->pos, "'emit' takes headers, and stacks, unions and structs of them, not %s",
                   type_text(type));
    if (!name_is(object->decl->name, "packet_in"))
        return;
    uint64_t least = 0, most = 0;
    const bool has_size = type_size_in_bits(type, false, &least) && type_size_in_bits(type, true, &most);
    if (name_is(method, "lookahead") && (!has_size || least != most))
        type_error(call->pos, "'lookahead' needs a type of a fixed size, not %s", type_text(type));
    else if (name_is(method, "extract") && type->kind != P4_HEADER)
        type_error(call->pos, "'extract' takes a header, not %s", type_text(type));
    else if (name_is(method, "extract") && count_varbits(type) > 1)
        type_error(call->pos, "'extract' fills only one varbit field, and %s has more", type_text(type));
    else if (name_is(method, "extract") && least != most && call->items.len != 2)
        type_error(call->pos, "%s has a varbit field, so 'extract' needs its size in bits too",
                   type_text(type));
    else if (name_is(method, "extract") && least == most && call->items.len == 2)
        type_error(call->pos, "%s has no varbit field, so 'extract' takes no size", type_text(type));
}
