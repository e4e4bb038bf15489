// Reading and writing the packet.
#include "lower.h"
#include "pipefit/chip.h"
#include "pipefit/parde.h"

static Expr *look_ahead(const P4Type *type, const char *name, void *offset) {
    (void)name;
    Expr *bits = MAKE(Expr, .op = OP_LOOKAHEAD, .width = scalar_width(type), .lo = *(uint32_t *)offset);
    *(uint32_t *)offset += bits->width;
    return bits;
}

static const Value *lookahead(const ExternCall *call) {
    const Value *value = value_build(call->result, "lookahead", look_ahead, &(uint32_t){0});
    if (type_is_flexible(lower_type(call->result)))
        refuse(call->pos, "%s is @flexible, so its fields have no fixed place to look ahead to; extract it",
               type_text(call->result));
    return value;
}

static void advance(Pos pos, Expr *bits) {
    emit(MAKE(Stmt, .kind = STMT_ADVANCE, .pos = pos, .value = bits));
}

static void extract(const ExternCall *call) {
    const P4Type *type = concrete(call->syntax->generics->types.at[0]);
    const Value *target = call->arguments.at[0];
    Expr *length = call->arguments.len > 1 ? call->arguments.at[1]->bits : NULL;
    uint64_t least = 0, most = 0;
    if (type->kind != P4_HEADER || !type_size_in_bits(type, false, &least) ||
        !type_size_in_bits(type, true, &most) || (least != most) != (length != NULL))
        refuse(call->pos, "'extract' takes a header, and a size only if that has a varbit field; this is %s",
               type_text(type));
    if (!target) {
        Expr *fixed = expr_number(P4_INDEX_BITS, least);
        advance(call->pos, length ? expr_binary(OP_ADD, length, fixed) : fixed);
        return;
    }
    const Value *filled = target->header || target->next_of ? target : new_temporaries(type);
    if (filled->in_union)
        set_validity(filled, filled->bits);
    Header *header = filled->next_of ? NULL : filled->header;
    emit(MAKE(Stmt, .kind = STMT_EXTRACT, .pos = call->pos, .header = header, .stack = filled->next_of,
              .value = length));
    assign_value(target, filled);
}

static void emit_headers(const Value *value, Pos pos) {
    if (value->type->kind != P4_HEADER) {
        if (value->bits)
            refuse(pos, "'emit' takes headers, and stacks, unions and structs of them, not %s",
                   type_text(value->type));
        FOR_EACH (const Value *, part, value->parts)
            emit_headers(part, pos);
        return;
    }
    const Value *stored = value->header ? value : new_temporaries(value->type);
    assign_value(stored, value);
    emit(MAKE(Stmt, .kind = STMT_EMIT, .pos = pos, .header = stored->header));
}

const Value *call_packet_method(const ExternCall *call) {
    const Value *first = call->arguments.len ? call->arguments.at[0] : NULL;
    if (here.place == WITHIN_PARSER && text_equal(call->name, "lookahead"))
        return lookahead(call);
    if (here.place == WITHIN_PARSER && text_equal(call->name, "extract") && call->syntax->generics->types.len)
        extract(call);
    else if (here.place == WITHIN_PARSER && text_equal(call->name, "advance") && first && first->bits)
        advance(call->pos, first->bits);
    else if (here.place == WITHIN_DEPARSER && text_equal(call->name, "emit") && first)
        emit_headers(first, call->pos);
    else if (text_equal(call->name, "length"))
        refuse(call->pos, "the parser does not know the packet's length; in egress, read pkt_length from the "
                          "intrinsic metadata");
    else
        refuse(call->pos, "the chip has no '%s' on a packet here", call->name);
    return NULL;
}

static void declare_port_metadata(const ExternCall *call) {
    Parser *parser = lowering.parser;
    Type *type = lower_type(call->result);
    if (parser->port_metadata) {
        if (parser->port_metadata->spec->type != type)
            refuse(call->pos,
                   "a port's metadata has one type, and this parser has already unpacked it as another");
        return;
    }
    const char *name = text_format("%s.$PORT_METADATA", parser->name);
    ExternSpec *spec = MAKE(ExternSpec, .kind = EXTERN_PORT_METADATA, .type_name = call->name, .type = type);
    parser->port_metadata = extern_new(name, call->pos, spec, (AnnotationList){0});
    ADD_TO_POOL(lowering.pipe->externs, parser->port_metadata);
}

static Expr *next_port_member(const P4Type *type, const char *name, void *context) {
    FlatMember **next = context;
    return look_ahead(type, name, &(*next)++->start);
}

const Value *unpack_port_metadata(const ExternCall *call) {

    const Chip *chip = module_chip(lowering.module);
    if (here.place != WITHIN_PARSER || lowering.gress != GRESS_INGRESS)
        refuse(call->pos, "only the ingress parser is given port metadata");
    uint32_t width = 0;
    value_build(call->result, "the port metadata", look_ahead, &width);
    const uint32_t room = 8 * chip->parser->port_metadata_bytes;
    if (width > room)
        refuse(call->pos, "%s has %u bits, but a port has only %u bits of metadata", type_text(call->result),
               width, room);
    declare_port_metadata(call);
    FlatMember *next = port_metadata_members(chip, lowering.parser->port_metadata->spec->type).at;
    const Value *data = value_build(call->result, "the port metadata", next_port_member, &next),
                *result = NULL;
    if (call->is_result_used)
        assign_value(result = result_place(call), data);
    advance(call->pos,
            expr_number(P4_INDEX_BITS, room + BYTE_BITS * chip->parser->port_metadata_padding_bytes));
    return result;
}
