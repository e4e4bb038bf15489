// The sizes of the externs that have memory, and the hashes of selectors.
#include "pipefit/hash.h"
#include "pipefit/number.h"
#include "pipefit/stateful.h"

enum {
    SHORT_COUNT_BITS = 32,
    SHORT_BYTE_COUNT_BITS = 36, // beside 28 for packets
    MODE_RESILIENT = 1,
    FAIR_HASH_BITS = 14,
    LARGEST_MODULUS = 31,
    DIVIDEND_BITS = 10,
};

uint32_t stateful_counter_bits(const Extern *counter) {
    const ExternSpec *spec = counter->spec;
    const uint32_t declared = spec->type ? spec->type->width : 0;
    const uint32_t wanted = annotation_value(counter->annotations, "min_width", declared);
    const uint32_t short_bits =
        spec->counts_packets && spec->counts_bytes ? SHORT_BYTE_COUNT_BITS : SHORT_COUNT_BITS;
    return wanted <= short_bits ? short_bits : LONG_COUNT_BITS;
}

int32_t stateful_byte_adjustment(const Extern *unit) {
    return (int32_t)annotation_value(unit->annotations, "adjust_byte_count", 0);
}

bool stateful_counts_sent_bytes(const Extern *unit) {
    return unit->spec->counts_bytes && setting_value(unit->spec, "true_egress_accounting", false);
}

static void list_widths(const Type *type, NumberList *widths) {
    if (type->kind != TYPE_STRUCT && type->kind != TYPE_HEADER)
        PUSH(*widths, type->width);
    else
        FOR_EACH (const TypeMember *, member, type->members)
            list_widths(member->type, widths);
}

NumberList stateful_member_widths(const ExternSpec *spec) {
    NumberList widths = {0};
    if (spec->kind == EXTERN_REGISTER && spec->type)
        list_widths(spec->type, &widths);
    else
        PUSH(widths, 1);
    return widths;
}

uint32_t stateful_entry_bits(const ExternSpec *spec) {
    const NumberList widths = stateful_member_widths(spec);
    const uint32_t widest = widths.len ? MIN(MAX(widths.at[0], LAST(widths)), SRAM_WORD_BITS) : 1;
    if (widest <= 1 && widths.len <= 1)
        return 1;
    return MIN(MAX(8, 1U << log2_up(widest)) * MIN(widths.len, STATEFUL_HALVES), SRAM_WORD_BITS);
}

bool stateful_swaps_words(const ExternSpec *spec) {
    return stateful_member_widths(spec).len == 1 && stateful_entry_bits(spec) == STATEFUL_WIDE_BITS;
}

uint64_t stateful_capacity(const ExternSpec *spec) {
    const uint64_t per_sram = SRAM_WORDS * SRAM_WORD_BITS / stateful_entry_bits(spec);
    return MAX(1, div_up(spec->size, per_sram)) * per_sram;
}

uint32_t stateful_entries_per_word(const Extern *memory) {
    const ExternSpec *spec = memory->spec;
    if (spec->kind == EXTERN_REGISTER)
        return SRAM_WORD_BITS / stateful_entry_bits(spec);
    if (spec->kind != EXTERN_COUNTER)
        return 1;
    const uint32_t per_word = stateful_counter_bits(memory) == LONG_COUNT_BITS ? 2 : 4;
    return spec->counts_packets && spec->counts_bytes ? per_word / 2 : per_word;
}

// An ALU reaches its own row and those below it, and counters have the lower row of each pair. Each SRAM
// takes a map RAM, as do the spare one and, for every four of a meter's, its colours.
uint64_t stateful_alu_capacity(const Chip *chip, const Extern *memory) {
    enum { REACH = 6, HALF_ROWS = 4, SRAMS_PER_COLOR_RAM = 4 };
    const uint32_t skipped = memory->spec->kind == EXTERN_COUNTER;
    uint32_t rows = MIN(chip->stage->sram_rows - skipped, REACH);
    if (chip->stage->has_split_overflow)
        rows = MIN(chip->stage->sram_rows, HALF_ROWS) - skipped;
    uint32_t srams = MAX(rows * chip->stage->map_ram_columns, 1) - 1;
    if (memory->spec->kind == EXTERN_METER)
        srams = srams * SRAMS_PER_COLOR_RAM / (SRAMS_PER_COLOR_RAM + 1);
    return (uint64_t)srams * SRAM_WORDS * stateful_entries_per_word(memory);
}

bool stateful_is_earlier_part(const Extern *a, const Extern *b) {
    return a->api && a->api == b->api && a->first_entry < b->first_entry;
}

uint32_t stateful_index_bits(const Extern *memory) {
    // The driver gives out a selector's words from the top of its last SRAM down.
    if (memory->spec->kind == EXTERN_ACTION_SELECTOR)
        return log2_up(MAX(stateful_selector_shape(memory).words, SRAM_WORDS));
    return MAX(1, log2_up(memory->spec->size));
}

static uint32_t selector_setting(const Extern *selector, const char *name, uint32_t fallback) {
    return (uint32_t)MIN(setting_value(selector->spec, name, fallback), UINT32_MAX);
}

static uint32_t group_shift(uint32_t group_words) {
    return bit_length(group_words / (LARGEST_MODULUS + 1));
}

SelectorShape stateful_selector_shape(const Extern *selector) {
    SelectorShape shape = {
        .members = selector_setting(selector, "max_group_size", SELECTOR_WORD_MEMBERS),
        .is_resilient = setting_value(selector->spec, "mode", 0) == MODE_RESILIENT,
        .scrambles = annotation_value(selector->annotations, "selector_enable_scramble", 1),
    };
    shape.hash_bits = shape.is_resilient ? STATEFUL_HASH_BITS : FAIR_HASH_BITS;
    shape.group_words = div_up(shape.members, SELECTOR_WORD_MEMBERS);
    shape.words =
        (uint64_t)shape.group_words * selector_setting(selector, "num_groups", SELECTOR_DEFAULT_GROUPS);
    if (shape.group_words > 1) {
        shape.modulus_bits = bit_length(MIN(shape.group_words, LARGEST_MODULUS));
        shape.shift_bits = bit_length(group_shift(shape.group_words));
    }
    return shape;
}

static ExprList selector_keys(const Table *table) {
    ExprList keys = {0};
    FOR_EACH (const Key *, key, table->keys) {
        if (key->match != MATCH_SELECTOR)
            continue;
        Expr *value = key->value;
        if (key->mask.width)
            value = expr_binary(OP_AND, value, expr_const(key->mask));
        PUSH(keys, value);
    }
    return keys;
}

Expr *stateful_member_hash(const Table *table, const Extern *selector) {
    return hash_of(extern_of_kind(selector->uses, EXTERN_HASH), selector_keys(table),
                   stateful_selector_shape(selector).hash_bits);
}

Expr *stateful_word_hash(const Table *table, const Extern *selector) {
    const SelectorShape shape = stateful_selector_shape(selector);
    if (shape.group_words <= 1)
        return NULL;
    const uint32_t width = DIVIDEND_BITS + group_shift(shape.group_words);
    Extern *unit = extern_of_kind(selector->uses, EXTERN_HASH);
    const ExprList keys = selector_keys(table);
    Expr *all = expr_concat(keys);
    // The lowest bits of an identity pick the member, so the highest pick the word.
    if (unit->spec->algorithm->kind == HASH_IDENTITY && all->width > width) {
        Expr *hash = MAKE(Expr, .op = OP_HASH, .width = width);
        PUSH(hash->args, expr_slice(all, all->width - width, width));
        return hash;
    }
    return hash_of(unit, keys, width);
}
