// Prints gateways. An ordinary gateway either lets its table run, or inhibits it and chooses the next table.
//
// The gateway of a hash action works the other way round. To run the table, it inhibits the lookup and
// supplies the result itself, as its payload. To skip the table, it lets the lookup run and miss.
#include <inttypes.h>

#include "pipefit/expr.h"
#include "pipefit/gateway.h"
#include "pipefit/stateful.h"
#include "text.h"

enum {
    HASH_COLUMN_OFFSET =
        FIRST_SELECT_COLUMN - GATEWAY_CROSSBAR_BITS, // from a hashed input's position to its column
    ALL_VALUES = 0xffff,
    NO_ENTRY_ADDRESS = 0x7ffff,
};

const LogicalTable *after_payload(const LogicalTable *logical) {
    const Successor *successor = logical->successors.at[logical->table->default_action];
    return logical->match->key.len ? successor->on_hit : successor->on_miss;
}

const LogicalTable *after_bypass(const LogicalTable *logical) {
    if (!logical->gateway)
        return after_payload(logical);
    FOR_EACH (const GatewayRow *, row, logical->gateway->rows)
        if (!row->runs_table)
            return row->next;
    return logical->gateway->miss->runs_table ? after_payload(logical) : logical->gateway->miss->next;
}

static const char *outcome(const LogicalTable *logical, const GatewayRow *row) {
    if (logical->match->kind == LOOKUP_HASH_ACTION)
        return row->runs_table ? asm_next(after_payload(logical)) : "run_table";
    return row->runs_table ? "run_table" : asm_next(row->next);
}

static uint32_t position_of(const LogicalTable *logical, const GatewayInput *input) {
    if (input->position < GATEWAY_CROSSBAR_BITS)
        return input->position;
    return input->position + logical->match->gateway->hash_shift;
}

static uint32_t table_of(const CrossbarUse *use, Piece piece) {
    FOR_EACH (const CrossbarByte *, byte, use->bytes)
        if (byte->container == piece.container && byte->byte == piece.offset / 8)
            return byte->position / HASH_TABLE_BYTES;
    diag_usage("a gateway tests %s, which is not on its crossbar", field_full_name(piece.field));
}

// The assembler wants to see each hashed input by its name.
static void emit_crossbar_of(const Emitter *emitter, uint32_t depth, const LogicalTable *logical) {
    const CrossbarUse *use = logical->match->gateway->crossbar;
    emit_line(emitter, depth, "input_xbar:");
    emit_crossbar_groups(emitter, depth + 1, use);
    FOR_EACH (const GatewayInput *, input, logical->gateway->inputs) {
        const uint32_t column = position_of(logical, input) + HASH_COLUMN_OFFSET;
        if (input->position >= GATEWAY_CROSSBAR_BITS)
            emit_line(emitter, depth + 1, "hash %u: { %u..%u: %s }",
                      table_of(use, piece_of(emitter, input->value)), column,
                      column + input->value->width - 1, asm_field(emitter, input->value));
    }
    if (use->columns.len)
        emit_hash_group(emitter, depth + 1, use);
}

static void emit_inputs(const Emitter *emitter, uint32_t depth, const LogicalTable *logical) {
    TextList values = {0}, others = {0};
    FOR_EACH (const GatewayInput *, input, logical->gateway->inputs) {
        PUSH(values, text_format("%u: %s", position_of(logical, input), asm_field(emitter, input->value)));
        if (input->other)
            PUSH(others, text_format("%u: %s", input->position, asm_field(emitter, input->other)));
    }
    emit_crossbar_of(emitter, depth, logical);
    if (logical->gateway->tests_ranges)
        emit_line(emitter, depth, "range: %d", NIBBLE_BITS);
    emit_line(emitter, depth, "match: { %s }", text_join(values, ", "));
    if (others.len)
        emit_line(emitter, depth, "xor: { %s }", text_join(others, ", "));
}

static uint64_t with_shifted_hash(const LogicalTable *logical, uint64_t bits) {
    const uint64_t direct = bits & low_mask(GATEWAY_CROSSBAR_BITS);
    const uint64_t hashed = bits & ~low_mask(GATEWAY_CROSSBAR_BITS);
    return direct | hashed << (logical->match->gateway->hash_shift % 32);
}

// A row's pattern, from the lowest bit that is tested. The leading wildcard keeps the assembler from reading
// it as a number.
static const char *pattern_text(const LogicalTable *logical, const GatewayRow *row) {
    uint64_t tested = 0;
    FOR_EACH (const GatewayInput *, input, logical->gateway->inputs)
        if (input->position < GATEWAY_CROSSBAR_BITS || !logical->gateway->tests_ranges)
            tested |= low_mask(input->value->width) << position_of(logical, input) % 64;
    const uint64_t value = with_shifted_hash(logical, row->value),
                   mask = with_shifted_hash(logical, row->mask);
    if (!tested)
        return "0b*";
    const uint32_t lo = lowest_bit(tested);
    return text_format("0b*%s", ternary_digits(value >> lo, (mask & tested) >> lo, bit_length(tested) - lo));
}

static const char *row_text(const LogicalTable *logical, const GatewayRow *row) {
    TextList items = {0};
    if (!logical->gateway->tests_ranges)
        return pattern_text(logical, row);
    for (uint32_t nibble = GATEWAY_HASH_BITS / NIBBLE_BITS; nibble--;) {
        const uint32_t index = nibble - logical->match->gateway->hash_shift / NIBBLE_BITS;
        const uint32_t values = index < row->ranges.len ? row->ranges.at[index] : ALL_VALUES;
        PUSH(items, text_format("0x%x", values));
    }
    PUSH(items, pattern_text(logical, row));
    return text_format("? [%s] ", text_join(items, ", "));
}

static bool has_direct_extern(const LogicalTable *logical) {
    for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++)
        if (logical->attached->memories.at[i]->unit->spec->is_direct)
            return true;
    return false;
}

// The indirection buses are numbered after the two of exact results.
static void emit_payload_bus(const Emitter *emitter, uint32_t depth, const MatchLayout *match) {
    const MemoryRow *bus = match->indirection ? match->indirection->rows.at[0] : match->memory->rows.at[0];
    const uint32_t first_bus = match->indirection ? 2 : 0;
    emit_line(emitter, depth, "payload_row: %u", bus->row);
    emit_line(emitter, depth, "payload_bus: %u", first_bus + bus->bus);
    emit_line(emitter, depth, "payload_unit: %u", bus->bus % 2);
}

// An inhibited lookup counts as a hit of entry 0, which would run that entry's direct externs and reset its
// timer.
static void emit_inhibited_address(const Emitter *emitter, uint32_t depth, const LogicalTable *logical) {
    if (!has_direct_extern(logical) && !logical->match->idle)
        return;
    emit_payload_bus(emitter, depth, logical->match);
    emit_line(emitter, depth, "match_address: 0x%x", NO_ENTRY_ADDRESS);
}

static void emit_payload(const Emitter *emitter, uint32_t depth, const LogicalTable *logical) {
    uint64_t payload = 0;
    uint32_t lo = 0;
    FOR_EACH (const OverheadField *, field, logical->match->overhead) {
        payload |= field->value << (lo % 64);
        lo += field->width;
    }
    const bool has_address = has_direct_extern(logical) && !logical->match->key.len;
    if (lo || has_address)
        emit_payload_bus(emitter, depth, logical->match);
    if (lo) {
        emit_line(emitter, depth, "payload: 0x%" PRIx64, payload);
        emit_overhead_format(emitter, depth, logical->match->overhead);
    }
    if (has_address)
        emit_line(emitter, depth, "match_address: 0");
}

// For the driver's snapshots and the model's trace.
static void emit_condition(const Emitter *emitter, uint32_t depth, const LogicalTable *logical) {
    TextList conditions = {0};
    for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++)
        PUSH(conditions, expr_text(logical->gateway->conditions.at[i]->condition, NULL));
    const char *expression = conditions.len ? text_join(conditions, "; ") : "true";
    emit_line(emitter, depth, "condition: { expression: %s }", asm_string(expression));
}

static const char *gateway_name(const LogicalTable *logical) {
    if (!logical->table)
        return logical->name;
    if (stateful_gateway_takes_name(logical->table))
        return logical->table->name;
    return text_format("%s$if", logical->name);
}

void emit_gateway(const Emitter *emitter, uint32_t depth, const LogicalTable *logical) {
    static const GatewayRow always = {.runs_table = true};
    const Gateway *gateway = logical->gateway;
    const MemoryRow *unit = logical->match->gateway->unit->rows.at[0];
    emit_line(emitter, depth, "name: %s", asm_word(gateway_name(logical)));
    emit_line(emitter, depth, "row: %u", unit->row);
    emit_line(emitter, depth, "bus: %u", unit->bus);
    emit_line(emitter, depth, "unit: %u", unit->bus);
    if (gateway && gateway->inputs.len)
        emit_inputs(emitter, depth, logical);
    if (logical->match->kind == LOOKUP_HASH_ACTION)
        emit_payload(emitter, depth, logical);
    else if (logical->table)
        emit_inhibited_address(emitter, depth, logical);
    for (uint32_t i = 0; gateway && i < gateway->rows.len; i++)
        emit_line(emitter, depth, "%s: %s", row_text(logical, gateway->rows.at[i]),
                  outcome(logical, gateway->rows.at[i]));
    const GatewayRow *miss = gateway ? gateway->miss : &always;
    emit_line(emitter, depth, "miss: %s", outcome(logical, miss));
    emit_condition(emitter, depth, logical);
}
