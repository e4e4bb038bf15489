// Prints what the driver must know of port metadata and of flexible headers.
#include "../phv.h"
#include "parde.h"
#include "pipefit/parde.h"

enum { PHASE0_HANDLE = 0x20000000, PARSER_HANDLE_SHIFT = 16 };

// A parser that skips the data has the table all the same, with one field.
static FlatMemberList port_members(const Chip *chip, const Type *type) {
    FlatMemberList members = port_metadata_members(chip, type);
    if (!type)
        PUSH(members, (FlatMember){.name = "data", .width = 8 * chip->parser->port_metadata_bytes});
    return members;
}

// The driver lays out an entry's data by bfrt.json, which lists padding too, and reads it by the parameters.
static void emit_port_format(const Emitter *emitter, const Type *type, uint32_t handle) {
    const FlatMemberList members = port_members(emitter->chip, type);
    TextList format = {0}, parameters = {0};
    FOR_EACH (FlatMember, member, members) {
        const uint32_t end = emitter->chip->parser->port_metadata_bytes * 8 - member.start;
        PUSH(parameters, text_format("%s: %u", asm_word(member.name), member.width));
        if (!member.is_padding)
            PUSH(format,
                 text_format("%s: %s", asm_word(member.name), bit_range(end - member.width, member.width)));
    }
    if (format.len)
        emit_line(emitter, 2, "format: { %s }", text_join(format, ", "));
    emit_line(emitter, 2, "constant_value: 0");
    emit_line(emitter, 2, "actions:");
    emit_line(emitter, 3, "set_port_metadata:");
    emit_line(emitter, 3, "- handle: 0x%x", handle);
    emit_line(emitter, 3, "- p4_param_order: { %s }", text_join(parameters, ", "));
}

static const ApiExtern *port_table_of(const Emitter *emitter, const Parser *parser) {
    if (parser->port_metadata)
        return parser->port_metadata->api;
    const char *name = text_format("%s.$PORT_METADATA", parser->name);
    FOR_EACH (const ApiExtern *, table, emitter->module->api->externs)
        if (text_equal(table->name, name) && text_equal(table->pipe, emitter->pipe->name))
            return table;
    return NULL;
}

void emit_phase0(const Emitter *emitter) {
    const uint32_t ports = emitter->chip->ports;
    FOR_EACH (const Parser *, parser, pipe_thread(emitter->pipe, GRESS_INGRESS)->parsers) {
        const ApiExtern *table = port_table_of(emitter, parser);
        if (!table || !table->inputs.len)
            continue;
        emit_line(emitter, 1, "phase0_match %s:", asm_word(table->name));
        emit_line(emitter, 2, "p4: { name: %s, size: %u, preferred_match_type: exact, match_type: exact }",
                  asm_string(table->name), ports);
        emit_line(emitter, 2, "size: %u", ports);
        emit_line(emitter, 2, "p4_param_order:");
        emit_line(emitter, 3, "%s: { type: exact, size: %u }", asm_word(table->inputs.at[0]->name),
                  log2_up(ports));
        emit_port_format(emitter, table->spec->type, PHASE0_HANDLE + (parser_index << PARSER_HANDLE_SHIFT));
    }
}

static bool is_flexible(const Header *header) {
    FOR_EACH (const Field *, field, header->fields)
        if (field->is_flexible)
            return true;
    return false;
}

static const char *flexible_text(const Header *header) {
    TextList fields = {0};
    FOR_EACH (const Field *, field, header->fields) {
        const size_t skipped = text_starts_with(field->name, header->name) ? strlen(header->name) : 0;
        PUSH(fields,
             text_format("    { name: %s, slice: { start_bit: 0, bit_width: %u } }",
                         asm_string(field->name + skipped + (field->name[skipped] == '.')), field->width));
    }
    return text_format("  { name: %s, fields: [\n%s ] }", asm_string(header->name), text_join(fields, ",\n"));
}

void emit_flexible_headers(const Emitter *emitter) {
    TextList names = {0}, texts = {0};
    FOR_EACH (const Header *, header, emitter->pipe->headers)
        if (is_flexible(header) && text_add_unique(&names, header->name))
            PUSH(texts, flexible_text(header));
    if (texts.len)
        emit_line(emitter, 0, "flexible_headers: [\n%s ]", text_join(texts, ",\n"));
}
