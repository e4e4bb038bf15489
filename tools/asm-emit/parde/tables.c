// Prints what the driver must know of port metadata and of flexible headers.
#include "../phv.h"
#include "parde.h"
#include "pipefit/parde.h"

enum { PHASE0_HANDLE = 0x20000000, PARSER_HANDLE_SHIFT = 16 };

static void emit_port_format(const Emitter *emitter, const Extern *unit, uint32_t handle) {
    const FlatMemberList members = port_metadata_members(emitter->chip, unit->spec->type);
    TextList format = {0}, parameters = {0};
    FOR_EACH (FlatMember, member, members) {
        const uint32_t end = emitter->chip->parser->port_metadata_bytes * 8 - member.start;
        if (!member.is_padding) {
            PUSH(format, text_format("%s: %u..%u", asm_word(member.name), end - member.width, end - 1));
            PUSH(parameters, text_format("%s: %u", asm_word(member.name), member.width));
        }
    }
    if (format.len)
        emit_line(emitter, 2, "format: { %s }", text_join(format, ", "));
    emit_line(emitter, 2, "constant_value: 0");
    emit_line(emitter, 2, "actions:");
    emit_line(emitter, 3, "set_port_metadata:");
    emit_line(emitter, 3, "- handle: 0x%x", handle);
    emit_line(emitter, 3, "- p4_param_order: { %s }", text_join(parameters, ", "));
}

void emit_phase0(const Emitter *emitter) {
    const uint32_t ports = emitter->chip->ports;
    FOR_EACH (const Parser *, parser, pipe_thread(emitter->pipe, GRESS_INGRESS)->parsers) {
        const Extern *unit = parser->port_metadata;
        if (!unit)
            continue;
        const ApiKey *key = unit->api && unit->api->inputs.len ? unit->api->inputs.at[0] : NULL;
        const char *name = asm_word(extern_public_name(unit));
        emit_line(emitter, 1, "phase0_match %s:", name);
        emit_line(emitter, 2, "p4: { name: %s, size: %u, preferred_match_type: exact, match_type: exact }",
                  name, ports);
        emit_line(emitter, 2, "size: %u", ports);
        emit_line(emitter, 2, "p4_param_order:");
        emit_line(emitter, 3, "%s: { type: exact, size: %u }",
                  asm_word(key ? key->name : "ig_intr_md.ingress_port"), log2_up(ports));
        emit_port_format(emitter, unit, PHASE0_HANDLE + (parser_index << PARSER_HANDLE_SHIFT));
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
