// Gives a table's externs their memories and inputs in a stage.
#include <math.h>

#include "pipefit/number.h"
#include "pipefit/stateful.h"
#include "unit.h"

enum {
    THRESHOLD_UNIT = 16,
    INTERVAL_UNIT = 256,
    LONGEST_INTERVAL = (1 << 28) - INTERVAL_UNIT,
};

static uint32_t unit_depth(const AttachedUnit *unit, uint32_t match_entries) {
    const ExternSpec *spec = unit->source->spec;
    uint64_t entries = spec->is_direct ? match_entries : spec->size;
    if (unit->kind == MEMORY_SELECTOR)
        entries = stateful_selector_shape(unit->source).words;
    return MAX(1, div_up(entries, (uint64_t)SRAM_WORDS * unit->per_word));
}

static uint32_t color_map_rams(const AttachedUnit *unit, uint32_t depth) {
    return unit->source->spec->kind == EXTERN_METER ? div_up(depth, COLORS_PER_WORD) : 0;
}

// The SRAMs that go to the first ALU. Two ALUs cannot share a map RAM of colours.
static uint32_t first_share(const AttachedUnit *unit, uint32_t depth) {
    const uint32_t step = unit->kind == MEMORY_METER ? COLORS_PER_WORD : 1;
    return depth > unit->alu_depth && unit->alu_depth >= step ? unit->alu_depth / step * step : depth;
}

AttachedCost attached_cost(const AttachedPlan *plan, uint32_t entries) {
    AttachedCost cost = {0};
    FOR_EACH (const AttachedUnit *, unit, plan->parts->units) {
        const uint32_t depth = unit_depth(unit, entries);
        const uint32_t spares = 1 + (first_share(unit, depth) < depth);
        cost.srams += depth + spares;
        cost.map_rams += depth + spares + color_map_rams(unit, depth);
    }
    return cost;
}

// The chip evicts the largest of its recent counts once in each period. With a period of b, none of n
// counts passes b * (3 + ln n).
static void plan_eviction(AttachedMemory *memory) {
    const Extern *counter = memory->unit;
    const uint32_t bits = stateful_counter_bits(counter);
    if (bits == LONG_COUNT_BITS || !annotation_value(counter->annotations, "lrt_enable", 1))
        return;
    const uint32_t scale = MAX(1, annotation_value(counter->annotations, "lrt_scale", 1));
    const uint64_t period = (uint64_t)((double)low_mask(bits) / (3 + log(memory->entries)));
    const uint64_t period_in_units = counter->spec->counts_bytes ? period / INTERVAL_UNIT : period;
    const uint64_t interval = MIN(period_in_units, LONGEST_INTERVAL);
    memory->eviction_threshold =
        (uint64_t)MAX(1, div_up(period / THRESHOLD_UNIT / scale, THRESHOLD_UNIT)) * THRESHOLD_UNIT;
    memory->eviction_interval = round_up(MAX(1, (uint32_t)interval / scale), INTERVAL_UNIT);
}

static Shortage add_inputs(Crossbar *crossbar, const AttachedUnit *unit, AttachedMemory *memory) {
    Shortage shortage = NULL;
    FOR_EACH (const InputRoute, route, unit->routes) {
        shortage = crossbar_add(crossbar, route.need, ANY_HASH_GROUP, &memory->crossbar);
        if (!shortage) {
            memory->data_bytes = route.data_bytes;
            memory->hash_bytes = route.hash_bytes;
            memory->swaps_inputs = route.swaps_inputs;
            break;
        }
    }
    return shortage;
}

static const AttachedMemory *shared_memory(const AttachedStage *stage, const Extern *unit) {
    for (uint32_t i = 0; i < stage->count && !unit->spec->is_direct; i++)
        if (stage->memories[i]->unit == unit)
            return stage->memories[i];
    return NULL;
}

static Shortage add_alu(Memory *memory, const AttachedUnit *unit, const AttachedMemory *added,
                        uint32_t first_page, uint32_t depth) {
    const MemoryNeed need = {
        .kind = unit->kind,
        .depth = depth,
        .width = 1,
        .first_page = first_page,
        .all_pages = added->entries / unit->per_word / SRAM_WORDS,
        .color_map_rams = color_map_rams(unit, depth),
        .colors_by_stats = added->colors_by_stats,
        .unit = unit->source,
        .selection = unit->kind == MEMORY_SELECTOR ? selected_profile(unit->source) : NULL,
        .use = added->memory,
    };
    return memory_add(memory, &need);
}

static Shortage add_memory(AttachedStage *stage, Crossbar *crossbar, Memory *memory, const AttachedUnit *unit,
                           AttachedMemory *added) {
    if (stage->count == STAGE_ATTACHED_MEMORIES)
        return unit->kind == MEMORY_COUNTER ? "counter ALUs" : "meter ALUs";
    stage->memories[stage->count++] = added;
    added->memory = NEW(MemoryUse);
    if (unit->kind == MEMORY_COUNTER)
        plan_eviction(added);
    const uint32_t depth = added->entries / unit->per_word / SRAM_WORDS, share = first_share(unit, depth);
    Shortage shortage = add_alu(memory, unit, added, 0, share);
    if (!shortage && share < depth)
        shortage = add_alu(memory, unit, added, share, depth - share);
    if (!shortage && unit->has_output)
        shortage = memory_add_output(memory, unit->source);
    return shortage ? shortage : add_inputs(crossbar, unit, added);
}

// The parts of a split table still share one name, but their memories must not.
static const char *memory_name(const LogicalTable *logical, const Extern *unit) {
    const char *name = text_format("%s$%s", logical->name, unit->name);
    return logical->part ? text_format("%s$part%u", name, logical->part) : name;
}

Shortage attached_add(AttachedStage *stage, Crossbar *crossbar, Memory *memory, const AttachedPlan *plan,
                      uint32_t entries, const LogicalTable *logical, AttachedLayout **layout) {
    const struct AttachedParts *parts = plan->parts;
    *layout = NULL;
    if (!parts->units.len)
        return NULL;
    *layout = MAKE(AttachedLayout, .counter_address = parts->counter_address,
                   .meter_address = parts->meter_address);
    FOR_EACH (const AttachedUnit *, unit, parts->units) {
        const AttachedMemory *shared = shared_memory(stage, unit->source);
        const char *name = shared ? shared->name : memory_name(logical, unit->source);
        AttachedMemory *added = MAKE(AttachedMemory, .unit = unit->source, .name = name,
                                     .entries = unit_depth(unit, entries) * SRAM_WORDS * unit->per_word,
                                     .per_word = unit->per_word,
                                     .colors_by_stats = unit->kind == MEMORY_METER && parts->colors_by_stats);
        PUSH((*layout)->memories, added);
        if (shared)
            continue;
        const Shortage shortage = add_memory(stage, crossbar, memory, unit, added);
        if (shortage)
            return shortage;
    }
    return NULL;
}

void attached_finish(const Crossbar *crossbar, LogicalTable *logical) {
    if (logical->attached)
        FOR_EACH (AttachedMemory *, memory, logical->attached->memories)
            if (memory->crossbar)
                crossbar_finish(crossbar, memory->crossbar);
}
