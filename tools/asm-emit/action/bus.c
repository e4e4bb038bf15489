// Prints `action_bus`, which names the source of each byte of the action data bus that a table drives, and
// `hash_dist`, which sets up its hash distribution units.
#include "../attached/attached.h"
#include "pipefit/container.h"
#include "pipefit/number.h"
#include "text.h"

enum { HALF_BYTES = 2 };

const HashUnit *hash_unit_for(const LogicalTable *logical, HashOutput output) {
    FOR_EACH (const HashUnit *, unit, logical->actions->hash_units)
        if (unit->output == output)
            return unit;
    return NULL;
}

const char *hash_unit_text(const HashUnit *unit) {
    TextList items = {0};
    PUSH(items,
         text_format("hash: %u, mask: 0x%x, shift: %u", unit->crossbar->hash_group, unit->mask, unit->shift));
    if (unit->expands)
        PUSH(items, text_format("expand: %u", unit->number % HASH_UNITS_PER_GROUP * HASH_EXPANSION_BITS));
    if (unit->output != HASH_TO_METER_COLOR && unit->output != HASH_TO_SELECTOR_MODULUS)
        PUSH(items, text_format("output: %s", HashOutput_name(unit->output)));
    return text_format("%u: { %s }", unit->number, text_join(items, ", "));
}

void emit_hash_units(const Emitter *emitter, const LogicalTable *logical) {
    TextList units = {0};
    FOR_EACH (const HashUnit *, unit, logical->actions->hash_units)
        if (unit->output != HASH_TO_SELECTOR_MODULUS)
            PUSH(units, hash_unit_text(unit));
    if (units.len)
        emit_line(emitter, TABLE_DEPTH, "hash_dist: { %s }", text_join(units, ", "));
}

const char *entry_bits_text(uint32_t lo, uint32_t width) {
    return text_format("$word%u(%u..%u)", lo / SRAM_WORD_BITS, lo % SRAM_WORD_BITS,
                       lo % SRAM_WORD_BITS + width - 1);
}

static const Extern *result_unit(const LogicalTable *logical, uint32_t byte) {
    FOR_EACH (const DataField *, field, logical->actions->results)
        if (byte >= field->lo / 8 && byte <= (field->lo + field->value->width - 1) / 8)
            return field->value->unit;
    return NULL;
}

static const char *result_source(const LogicalTable *logical, uint32_t byte) {
    const Extern *unit = result_unit(logical, byte);
    if (!unit)
        return NULL;
    if (unit->spec->kind == EXTERN_METER)
        return text_format("%s color", attached_word(logical, unit));
    return text_format("rng(%u, %u..%u)", logical->actions->random_generator, 8 * byte, 8 * byte + 7);
}

// Several sources may be ORed into a byte of the immediates. Naming any one of them routes the whole byte.
static const char *immediate_source(const LogicalTable *logical, uint32_t byte) {
    const char *result = result_source(logical, byte);
    const uint32_t bits = logical->actions->immediate_bits;
    if (result || 8 * byte >= bits)
        return result;
    return text_format("immediate(%u..%u)", 8 * byte, MIN(8 * byte + 8, bits) - 1);
}

static const char *hash_source(const LogicalTable *logical, uint32_t byte) {
    const HashOutput half = byte < HALF_BYTES ? HASH_TO_IMMEDIATE_LOW : HASH_TO_IMMEDIATE_HIGH;
    const HashUnit *unit = hash_unit_for(logical, half);
    if (!unit)
        return NULL;
    return text_format("hash_dist(%u, %s, %s)", unit->number, HashOutput_name(unit->output),
                       bit_range(byte % HALF_BYTES * 8, 8));
}

// The first byte of the slot in which this byte of the bus is driven.
static uint32_t slot_of(uint32_t byte) {
    if (byte < BYTE_DRIVEN_END)
        return byte;
    return byte < HALF_DRIVEN_END ? byte & ~1U : byte & ~3U;
}

// Whether a meter's colour, which is the top byte of the immediates, comes into this byte's slot after it.
static bool precedes_color(const LogicalTable *logical, const BusRoute *route, uint32_t index) {
    enum { COLOR_BYTE = IMMEDIATE_COLOR_BIT / BYTE_BITS };
    const uint32_t last = route->bytes - 1;
    const Extern *top = route->source_byte + last == COLOR_BYTE ? result_unit(logical, COLOR_BYTE) : NULL;
    return top && top->spec->kind == EXTERN_METER && index < last &&
           !result_unit(logical, route->source_byte + index) &&
           slot_of(route->bus_byte + index) == slot_of(route->bus_byte + last);
}

// The assembler refuses two sources in one slot unless their offsets agree, and the offsets of a hash or a
// colour may differ from those of the immediates. A hash unit is enabled whether or not the bus names it, so
// it is named only in a slot that has no other source.
static void add_immediate_route(const LogicalTable *logical, const BusRoute *route, uint8_t *named,
                                TextList *items) {
    for (uint32_t i = 0; i < route->bytes; i++) {
        const uint32_t byte = route->source_byte + i, at = (route->bus_byte + i) % MAX_ACTION_BUS_BYTES;
        const uint32_t slot = slot_of(at);
        if (precedes_color(logical, route, i))
            continue;
        const char *source = immediate_source(logical, byte);
        if (!source && !named[slot])
            source = hash_source(logical, byte);
        if (source)
            PUSH(*items, text_format("%u..%u: %s", at, at, source));
        named[slot] |= source != NULL;
    }
}

static bool reads_constant_or_parameter(const Source *source) {
    for (uint32_t i = 0; source && source->kind == SOURCE_DATA && i < source->parts.len; i++) {
        const Expr *value = source->parts.at[i]->value;
        if (value->op == OP_PARAM || (value->op == OP_CONST && !bits_is_zero(value->value)))
            return true;
    }
    return false;
}

// Immediates keep their place within four bytes of the bus.
static PayloadReader reader_of(const Operation *operation) {
    return (PayloadReader){operation, operation->bus_byte % 4 * 8};
}

// The assembler may move the reader to any slot that has its bits. A bitmasked-set needs its mask in the next
// slot, so it is chosen only if there is no other.
PayloadReader payload_reader(const LogicalTable *logical) {
    PayloadReader found = {0};
    if (logical->match->kind != LOOKUP_HASH_ACTION || !logical->actions->immediate_bits)
        return found;
    FOR_EACH (const ActionCode *, code, logical->actions->codes)
        FOR_EACH (const Operation *, operation, code->operations)
            if (reads_constant_or_parameter(operation->instruction->first) &&
                (!found.operation || operation->instruction->opcode != OPCODE_BITMASKED_SET))
                found = reader_of(operation);
    return found;
}

// The assembler looks for an operand within one item of `action_bus`, so the reader's slot is also listed
// whole.
static void add_payload_slot(const LogicalTable *logical, TextList *items) {
    const PayloadReader reader = payload_reader(logical);
    const uint32_t width = reader.operation ? container_width(reader.operation->instruction->target) : 0;
    if (width > 8)
        PUSH(*items,
             text_format("%u..%u: immediate(%u..%u)", reader.operation->bus_byte,
                         reader.operation->bus_byte + width / 8 - 1, reader.lo, reader.lo + width - 1));
}

void emit_action_bus(const Emitter *emitter, const LogicalTable *logical, bool is_entry) {
    TextList items = {0};
    uint8_t named[MAX_ACTION_BUS_BYTES] = {0};
    FOR_EACH (const BusRoute *, route, logical->actions->routes) {
        const uint32_t lo = 8 * route->source_byte, width = 8 * route->bytes;
        if ((route->path == PATH_ENTRY) != is_entry)
            continue;
        if (route->path == PATH_IMMEDIATE) {
            add_immediate_route(logical, route, named, &items);
            continue;
        }
        const char *source = entry_bits_text(lo, width);
        if (!is_entry)
            source = text_format("%s(%s)", attached_word(logical, route->unit), bit_range(lo, width));
        PUSH(items, text_format("%s: %s", bit_range(route->bus_byte, route->bytes), source));
    }
    if (!is_entry)
        add_payload_slot(logical, &items);
    if (items.len)
        emit_line(emitter, TABLE_DEPTH, "action_bus: { %s }", text_join(items, ", "));
}
