// Prints the `parser` sections.
#include "../phv.h"
#include "parde.h"
#include "pipefit/parde.h"

// The registers of each size are numbered apart, and the one 16-bit register has no number.
static const char *register_name(const Emitter *emitter, uint32_t number) {
    const NumberList sizes = emitter->chip->parser->match_register_bytes;
    uint32_t earlier_bytes = 0;
    for (uint32_t i = 0; i < number && i < sizes.len; i++)
        earlier_bytes += sizes.at[i] == 1;
    return number < sizes.len && sizes.at[number] == 2 ? "half" : text_format("byte%u", earlier_bytes);
}

static uint32_t register_bytes(const Emitter *emitter, uint32_t number) {
    const NumberList sizes = emitter->chip->parser->match_register_bytes;
    return number < sizes.len ? sizes.at[number] : 1;
}

static const char *byte_range(uint32_t first, uint32_t count) {
    return count == 1 ? text_format("%u", first) : bit_range(first, count);
}

static const char *state_name(const RowParser *parser, uint32_t place) {
    if (place >= parser->states.len)
        diag_usage("a row of the %s parser leads to a state that it lacks", Gress_name(parser->gress));
    const char *name = parser->states.at[place]->name;
    if (text_equal(name, "end") || text_equal(name, "END"))
        name = text_format("%s$", name);
    return asm_word(name);
}

static const char *destination_text(const RowChecksum *sum) {
    if (sum->is_for_clot && sum->ends)
        return text_format(", dest: clot %u", sum->tag);
    if (!sum->result)
        return "";
    if (sum->is_residual)
        return text_format(", dest: %s, end_pos: %u", container_name(sum->result), sum->last);
    return text_format(", dest: %s", asm_container_bits(sum->result, sum->bit, 1));
}

static const char *checksum_type(const RowChecksum *sum) {
    if (sum->is_for_clot)
        return "CLOT";
    return sum->is_residual ? "RESIDUAL" : "VERIFY";
}

static void emit_checksum(const Emitter *emitter, const RowChecksum *sum) {
    TextList bytes = {0};
    FOR_EACH_BIT (byte, sum->high | sum->low)
        PUSH(bytes, text_format("%u", (uint32_t)byte));
    emit_line(emitter, 4,
              "checksum %u: { type: %s, mask: [ %s ], swap: %u, shift: %d, add: %u, start: %d, end: %d%s }",
              sum->unit, checksum_type(sum), text_join(bytes, ", "), sum->swaps, sum->is_shifted,
              sum->constant, sum->starts, sum->ends, destination_text(sum));
}

// What the counter is loaded from, and how that byte is changed on the way.
static const char *counter_load_text(const Emitter *emitter, const RowCounter *counter) {
    const char *source = register_name(emitter, counter->match_register);
    const char *half = counter->byte ? "hi" : "lo";
    if (register_bytes(emitter, counter->match_register) == 2)
        source = text_format("%s_%s", source, half);
    // A counter with no stack is told the highest bit that it keeps.
    const uint32_t mask =
        emitter->chip->parser->counter_stack ? counter->mask : bit_length(counter->mask >> 1);
    return text_format("src: %s, max: %u, rotate: %u, mask: %u", source, counter->max, counter->rotate, mask);
}

static void emit_counter(const Emitter *emitter, const RowCounter *counter) {
    const uint8_t value = (uint8_t)counter->value;
    const char *push = "";
    if (counter->pushes)
        push = text_format(", push: 1, update_with_top: %d", counter->updates_with_top);
    switch (counter->operation) {
    case COUNTER_POP: emit_line(emitter, 4, "counter: pop"); break;
    case COUNTER_ADD: emit_line(emitter, 4, "counter: inc %u", value); break;
    case COUNTER_SET: emit_line(emitter, 4, "counter: { imm: %u%s }", value, push); break;
    case COUNTER_LOAD:
        emit_line(emitter, 4, "counter: { %s, add: %u%s }", counter_load_text(emitter, counter), value, push);
        break;
    }
}

// A load reads the scratch bytes at offsets beyond the input window, which count down from 63.
static void emit_loads(const Emitter *emitter, const Row *row) {
    enum { FIRST_SCRATCH_OFFSET = 63 };
    TextList loads = {0}, saves = {0};
    FOR_EACH (const RowLoad *, load, row->loads) {
        const char *name = register_name(emitter, load->match_register);
        const uint32_t offset = load->restores ? FIRST_SCRATCH_OFFSET - load->offset : load->offset;
        PUSH(loads,
             text_format("%s: %s", name, byte_range(offset, register_bytes(emitter, load->match_register))));
        if (load->saves)
            PUSH(saves, name);
    }
    if (loads.len)
        emit_line(emitter, 4, "load: { %s }", text_join(loads, ", "));
    if (saves.len)
        emit_line(emitter, 4, "save: [ %s ]", text_join(saves, ", "));
}

static void emit_row_body(const Emitter *emitter, const RowParser *parser, const Row *row) {
    FOR_EACH (const RowChecksum *, sum, row->checksums)
        emit_checksum(emitter, sum);
    if (row->counter)
        emit_counter(emitter, row->counter);
    if (row->priority)
        emit_line(emitter, 4, "priority: %u", row->priority - 1);
    FOR_EACH (const RowExtract *, extract, row->extracts)
        emit_line(emitter, 4, "%s: %s", byte_range(extract->offset, extract->bytes),
                  asm_container_bits(extract->container, extract->skip * 8, extract->bytes * 8));
    FOR_EACH (const RowConstant *, constant, row->constants)
        emit_line(emitter, 4, "%s: 0x%x", container_name(constant->container), constant->value);
    FOR_EACH (const RowClot *, clot, row->clots) {
        const char *checksum = clot->has_sum ? text_format(", checksum: %u", clot->checksum_unit) : "";
        emit_line(emitter, 4, "clot %u: { start: %u, length: %u%s }", clot->tag, clot->offset, clot->bytes,
                  checksum);
    }
    emit_loads(emitter, row);
    if (row->shift)
        emit_line(emitter, 4, "shift: %u", row->shift);
    emit_line(emitter, 4, "buf_req: %u", row->needs);
    const char *next = row->next ? state_name(parser, row->next) : "end";
    emit_line(emitter, 4, "next: %s", next);
}

// The driver numbers the key's bits in the order listed, from the least significant.
static void emit_value_set(const Emitter *emitter, const Row *row) {
    const Extern *set = row->value_set;
    emit_line(emitter, 3, "value_set %s %u:", asm_public_word(extern_public_name(set), set->pos),
              MAX(1, set->spec->size));
    emit_line(emitter, 4, "handle: %u", set->handle);
    emit_line(emitter, 4, "field_mapping:");
    for (uint32_t i = row->set_key.len, lo = 0; i--; lo += row->set_key.at[i]->width) {
        const RowKeyPart *part = row->set_key.at[i];
        emit_line(emitter, 5, "$key(%u..%u): %s(%u..%u)", lo, lo + part->width - 1,
                  register_name(emitter, part->match_register), part->lo, part->lo + part->width - 1);
    }
}

static const char *pattern_text(const Row *row, uint32_t width) {
    return width ? text_format("0b%s", ternary_digits(row->value, row->mask, width)) : "*";
}

static void emit_state(const Emitter *emitter, const RowParser *parser, uint32_t place) {
    const RowState *state = parser->states.at[place];
    TextList key = {0};
    uint32_t width = state->tests_zero + state->tests_negative;
    FOR_EACH (uint32_t, number, state->match_registers) {
        PUSH(key, register_name(emitter, number));
        width += 8 * register_bytes(emitter, number);
    }
    if (state->tests_zero)
        PUSH(key, "ctr_zero");
    if (state->tests_negative)
        PUSH(key, "ctr_neg");
    const char *empty_body = key.len || state->rows.len ? "" : " {}";
    emit_line(emitter, 2, "%s:%s", state_name(parser, place), empty_body);
    if (key.len)
        emit_line(emitter, 3, "match: [ %s ]", text_join(key, ", "));
    FOR_EACH (const Row *, row, state->rows) {
        if (row->value_set)
            emit_value_set(emitter, row);
        else
            emit_line(emitter, 3, "%s:", pattern_text(row, width));
        emit_row_body(emitter, parser, row);
    }
}

static void emit_containers(const Emitter *emitter, const char *key, ContainerList containers) {
    TextList names = {0};
    FOR_EACH (Container, container, containers)
        PUSH(names, container_name(container));
    if (names.len)
        emit_line(emitter, 1, "%s: [ %s ]", key, text_join(names, ", "));
}

static void emit_heading(const Emitter *emitter, const RowParser *parser) {
    const Thread *thread = pipe_thread(emitter->pipe, parser->gress);
    const Parser *source =
        thread && parser->parser < thread->parsers.len ? thread->parsers.at[parser->parser] : NULL;
    if (!source || !source->slots.len) {
        emit_line(emitter, 0, "parser %s:", Gress_name(parser->gress));
        return;
    }
    TextList units = {0};
    for (uint32_t unit = 0; unit < emitter->chip->parser->count; unit++)
        if (default_parser(thread, unit) == parser->parser)
            PUSH(units, text_format("%u", unit));
    emit_line(emitter, 0, "parser %s [ %s ]:", Gress_name(parser->gress), text_join(units, ", "));
    emit_line(emitter, 1, "name: %s", asm_word(source->name));
}

static void emit_ghost_input(const Emitter *emitter, const Bundle *bundle) {
    emit_line(emitter, 0, "parser ghost:");
    emit_line(emitter, 1, "ghost_md: %s", container_name(bundle->ghost_input));
    if (bundle->ghost_is_idle)
        emit_line(emitter, 1, "pipe_mask: 0");
}

void emit_parsers(const Emitter *emitter) {
    if (emitter->pipe->bundle->ghost_input)
        emit_ghost_input(emitter, emitter->pipe->bundle);
    FOR_EACH (const RowParser *, parser, emitter->pipe->bundle->parsers) {
        emit_heading(emitter, parser);
        emit_line(emitter, 1, "start: %s", state_name(parser, 0));
        emit_containers(emitter, "init_zero", parser->start_valid);
        emit_containers(emitter, "bitwise_or", parser->rewritten);
        emit_containers(emitter, "clear_on_write", parser->replaced);
        if (parser->error)
            emit_line(emitter, 1, "parser_error: %s", container_name(parser->error));
        emit_line(emitter, 1, "hdr_len_adj: %u", parser->prefix_bytes);
        if (parser->gress == GRESS_EGRESS)
            emit_line(emitter, 1, "meta_opt: %u", parser->prefix_fields);
        if (parser->gress == GRESS_EGRESS && parser->has_any_depth &&
            emitter->chip->parser->least_egress_depth)
            emit_line(emitter, 1, "parse_depth_checks_disabled: true");
        emit_line(emitter, 1, "states:");
        for (uint32_t place = 0; place < parser->states.len; place++)
            emit_state(emitter, parser, place);
    }
}
