// The sections of counters, meters, filters, selectors and registers.
#include <inttypes.h>

#include "../action/action.h"
#include "../match/match.h"
#include "pipefit/stateful.h"
#include "text.h"

enum { EVICTION_ROWS = 3, ALL_RESILIENT_INPUTS = 7 };

static void emit_heading(const Emitter *emitter, uint32_t depth, const char *kind,
                         const AttachedMemory *memory) {
    const Extern *unit = memory->unit;
    uint64_t size = unit->api ? unit->api->spec->size : unit->spec->size;
    if (unit->spec->kind == EXTERN_ACTION_SELECTOR)
        size = stateful_selector_shape(unit).words;
    const char *extent =
        unit->spec->is_direct ? "how_referenced: direct" : text_format("size: %" PRIu64, size);
    emit_line(emitter, depth, "%s %s:", kind, asm_word(memory->name));
    const char *hidden = unit->api ? "" : ", hidden: true";
    emit_line(emitter, depth + 1, "p4: { name: %s, %s%s }", asm_string(extern_public_name(unit)), extent,
              hidden);
    const char *notes = user_annotations_text(unit->annotations);
    if (notes)
        emit_line(emitter, depth + 1, "context_json: { %s }", notes);
    if (memory->crossbar) {
        CrossbarUseList uses = {0};
        PUSH(uses, memory->crossbar);
        emit_crossbar(emitter, depth + 1, uses);
    }
    emit_attached_memory(emitter, depth + 1, memory->memory);
    if (unit->spec->kind != EXTERN_ACTION_SELECTOR)
        emit_home_rows(emitter, depth + 1, memory->memory);
}

// All calls to a counter or a meter give the same adjustment, and the chip adds what the program subtracts.
static void emit_counting(const Emitter *emitter, uint32_t depth, const AttachedMemory *memory) {
    const Extern *unit = memory->unit;
    const ExternSpec *spec = unit->spec;
    const char *counted = "packets";
    if (spec->counts_bytes)
        counted = spec->counts_packets ? "packets_and_bytes" : "bytes";
    emit_line(emitter, depth, "count: %s", counted);
    const int32_t adjustment = stateful_byte_adjustment(unit);
    if (spec->counts_bytes && adjustment)
        emit_line(emitter, depth, "bytecount_adjust: %d", -adjustment);
    if (memory->accounting_bus)
        emit_line(emitter, depth, "teop: %u", memory->accounting_bus - 1);
}

// The first entry lies at the top of a word, and an entry's packets below its bytes.
static const char *counter_format(const AttachedMemory *memory) {
    const ExternSpec *spec = memory->unit->spec;
    const uint32_t entry_bits = SRAM_WORD_BITS / memory->per_word;
    const uint32_t byte_bits = spec->counts_bytes ? stateful_counter_bits(memory->unit) : 0;
    TextList fields = {0};
    for (uint32_t entry = 0; entry < memory->per_word; entry++) {
        const uint32_t end = SRAM_WORD_BITS - entry * entry_bits;
        if (byte_bits < entry_bits)
            PUSH(fields, text_format("packets(%u): %u..%u", entry, end - entry_bits, end - byte_bits - 1));
        if (byte_bits)
            PUSH(fields, text_format("bytes(%u): %u..%u", entry, end - byte_bits, end - 1));
    }
    return text_join(fields, ", ");
}

static void emit_counter(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                         const AttachedMemory *memory) {
    emit_heading(emitter, depth++, "counter", memory);
    emit_counting(emitter, depth, memory);
    emit_line(emitter, depth, "format: { %s }", counter_format(memory));
    if (logical->attached->counter_address->has_enable)
        emit_line(emitter, depth, "per_flow_enable: counter_pfe");
    if (!memory->eviction_interval)
        return;
    emit_line(emitter, depth, "lrt:");
    for (uint32_t row = 0; row < EVICTION_ROWS; row++)
        emit_line(emitter, depth, "- { threshold: %" PRIu64 ", interval: %u }", memory->eviction_threshold,
                  memory->eviction_interval);
}

static void emit_colors(const Emitter *emitter, uint32_t depth, const AttachedMemory *memory) {
    static const char *const colors[] = {"green", "yellow", "red"};
    const Extern *meter = memory->unit;
    emit_color_memory(emitter, depth, memory->memory->color_rows, memory->colors_by_stats);
    emit_line(emitter, depth, "type: standard");
    emit_counting(emitter, depth, memory);
    for (size_t i = 0; i < COUNT_OF(colors); i++)
        if (setting_find(meter->spec, colors[i]))
            emit_line(emitter, depth, "%s: %" PRIu64, colors[i], setting_value(meter->spec, colors[i], 0));
    if (annotation_find(meter->annotations, "meter_profile"))
        emit_line(emitter, depth, "profile: %u", annotation_value(meter->annotations, "meter_profile", 0));
    if (annotation_find(meter->annotations, "meter_sweep_interval"))
        emit_line(emitter, depth, "sweep_interval: %u",
                  annotation_value(meter->annotations, "meter_sweep_interval", 0));
}

static void emit_meter(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                       const AttachedMemory *memory) {
    const ExternSpec *spec = memory->unit->spec;
    emit_heading(emitter, depth++, "meter", memory);
    if (spec->kind == EXTERN_METER)
        emit_colors(emitter, depth, memory);
    else if (spec->kind == EXTERN_LPF)
        emit_line(emitter, depth, "type: lpf");
    else
        emit_line(emitter, depth, "type: wred");
    if (spec->kind == EXTERN_WRED)
        emit_line(emitter, depth, "red_output: { drop: %" PRIu64 ", nodrop: %" PRIu64 " }",
                  setting_value(spec, "drop_value", 0), setting_value(spec, "no_drop_value", 0));
    const HashUnit *color = hash_unit_for(logical, HASH_TO_METER_COLOR);
    if (color) {
        emit_line(emitter, depth, "pre_color: hash_dist(%u, 0..1)", color->number);
        emit_line(emitter, depth, "color_aware: true");
    }
    if (logical->attached->meter_address->has_enable)
        emit_line(emitter, depth, "per_flow_enable: meter_pfe");
}

static void emit_register(const Emitter *emitter, uint32_t depth, const AttachedMemory *memory) {
    emit_heading(emitter, depth++, "stateful", memory);
    if (memory->crossbar) {
        emit_line(emitter, depth, "data_bytemask: 0x%x", memory->data_bytes);
        emit_line(emitter, depth, "hash_bytemask: 0x%x", memory->hash_bytes);
    }
    emit_stateful_programs(emitter, depth, memory);
}

// The driver switches a group's members on and off through a register that shares the selector's memory.
static void emit_selector_register(const Emitter *emitter, uint32_t depth, const AttachedMemory *memory) {
    const Extern *selector = memory->unit;
    const Extern *bound = extern_of_kind(selector->uses, EXTERN_REGISTER);
    emit_line(emitter, depth++, "stateful %s:", selector_register_word(memory));
    if (bound)
        emit_line(emitter, depth, "p4: { name: %s, size: %u }", asm_string(extern_public_name(bound)),
                  bound->spec->size);
    else
        emit_line(emitter, depth, "p4: { name: %s, size: %u, hidden: true }",
                  asm_string(text_format("%s$salu", extern_public_name(selector))),
                  memory->entries * SRAM_WORD_BITS);
    emit_line(emitter, depth, "selection_table: %s", asm_word(memory->name));
    emit_attached_memory(emitter, depth, memory->memory);
    emit_home_rows(emitter, depth, memory->memory);
    emit_stateful_programs(emitter, depth, memory);
}

static void emit_selector(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                          const AttachedMemory *memory) {
    const SelectorShape shape = stateful_selector_shape(memory->unit);
    emit_heading(emitter, depth, "selection", memory);
    if (shape.is_resilient)
        emit_line(emitter, depth + 1, "mode: resilient %d", ALL_RESILIENT_INPUTS);
    else
        emit_line(emitter, depth + 1, "mode: fair 0");
    emit_line(emitter, depth + 1, "non_linear: %s", asm_bool(shape.scrambles));
    emit_line(emitter, depth + 1, "pool_sizes: [%u]", shape.members);
    const HashUnit *modulus = hash_unit_for(logical, HASH_TO_SELECTOR_MODULUS);
    if (modulus) {
        emit_line(emitter, depth + 1, "hash_dist:");
        emit_line(emitter, depth + 2, "%s", hash_unit_text(modulus));
    }
    emit_selector_register(emitter, depth, memory);
}

void emit_attached_tables(const Emitter *emitter, uint32_t depth, const LogicalTable *logical) {
    if (!logical->attached)
        return;
    FOR_EACH (const AttachedMemory *, memory, logical->attached->memories) {
        if (!memory->memory)
            continue;
        const ExternKind kind = memory->unit->spec->kind;
        if (kind == EXTERN_COUNTER)
            emit_counter(emitter, depth, logical, memory);
        else if (kind == EXTERN_REGISTER)
            emit_register(emitter, depth, memory);
        else if (kind == EXTERN_ACTION_SELECTOR)
            emit_selector(emitter, depth, logical, memory);
        else
            emit_meter(emitter, depth, logical, memory);
    }
}
