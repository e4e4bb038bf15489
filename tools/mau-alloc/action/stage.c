// Gives a table's actions their hash units, bus slots, action table and instruction addresses in a stage.
#include "program.h"

enum { MAX_ACTION_PAGES = 64 };

typedef struct {
    ActionStage *stage;
    Memory *memory;
    const ActionRequest *request;
    DataFormat format;
    ActionLayout *layout;
    const BusMap *immediate, *entry;
} ActionPlacer;

// The bus bytes that the chip lacks count as taken.
ActionStage empty_action_stage(const Chip *chip) {
    ActionStage stage = {.distribution.unit_count = chip->stage->hash_distribution_units};
    for (uint32_t byte = chip->stage->action_bus_bytes; byte < MAX_ACTION_BUS_BYTES; byte++)
        stage.bus.octets[byte / 8] |= 1U << (byte % 8);
    return stage;
}

static DataFormat format_of(const ActionRequest *request) {
    return request->plan->formats.at[request->format];
}

static uint32_t table_width(uint32_t entry_bits) {
    return div_up(entry_bits, SRAM_WORD_BITS);
}

static uint32_t page_entries(uint32_t entry_bits) {
    return SRAM_WORDS * MAX(1, SRAM_WORD_BITS / entry_bits);
}

static uint32_t table_depth(const ActionRequest *request) {
    const Extern *profile = request->plan->profile;
    const uint32_t entry_bits = format_of(request).entry_bits;
    if (!entry_bits)
        return 0;
    const uint32_t entries = profile ? profile->spec->size : request->entries;
    return MAX(1, div_up(entries, page_entries(entry_bits)));
}

uint32_t action_srams(const ActionRequest *request) {
    return table_depth(request) * table_width(format_of(request).entry_bits);
}

static uint32_t address_bits(const ActionRequest *request) {
    if (!request->plan->profile)
        return 0;
    return log2_up((uint64_t)action_srams(request) * page_entries(format_of(request).entry_bits));
}

static uint64_t default_immediate(const ActionRequest *request) {
    const Table *table = request->plan->table;
    const uint32_t action = request->plan->program->actions[table->default_action].shared;
    uint64_t immediate = 0;
    FOR_EACH (const DataField *, field, format_of(request).packing->immediates[action]) {
        const Expr *value = field->value, *condition = field->condition;
        if (condition && !bits_test(table->default_args.at[condition->index], condition->lo))
            continue;
        Bits bits = value->value;
        if (value->op == OP_PARAM)
            bits = bits_slice(table->default_args.at[value->index], value->lo, value->width);
        immediate |= bits_low(bits) << field->lo;
    }
    return immediate;
}

// An instruction names a whole slot of a gateway's payload, and the assembler wants all of that in the field.
static uint32_t immediate_bits(const ActionRequest *request) {
    const uint32_t bits = format_of(request).immediate_bits;
    return bits && request->lookup == LOOKUP_HASH_ACTION ? IMMEDIATE_BITS : bits;
}

OverheadFieldList action_overhead(const ActionRequest *request) {
    const uint64_t on_miss = request->lookup == LOOKUP_HASH_ACTION ? default_immediate(request) : 0;
    const OverheadField all[] = {
        {"immediate", immediate_bits(request), on_miss},
        {"action", code_bits(request), 0},
        {"action_addr", address_bits(request), 0},
    };
    OverheadFieldList fields = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].width)
            PUSH(fields, CLONE(OverheadField, &all[i]));
    return fields;
}

static const SharedSource *find_shared(const ActionStage *stage, const void *key) {
    for (uint32_t i = 0; i < stage->shared_count; i++)
        if (stage->shared[i].key == key)
            return &stage->shared[i];
    return NULL;
}

static Shortage share(ActionStage *stage, SharedSource source) {
    if (stage->shared_count == MAX_SHARED_SOURCES)
        return "logical tables";
    stage->shared[stage->shared_count++] = source;
    return NULL;
}

// Of the parts of an ATCAM, the earlier one's map; NULL if this is the first.
static const BusMap *sibling_map(const ActionPlacer *placer, const void *key) {
    if (placer->request->lookup != LOOKUP_ATCAM)
        return NULL;
    const SharedSource *shared = find_shared(placer->stage, key);
    return shared ? shared->map : NULL;
}

static Shortage route_entries(ActionPlacer *placer, const ActionTable *table) {
    const Slots *slots = placer->format.packing->entry_slots;
    if ((placer->entry = sibling_map(placer, slots)))
        return NULL;
    BusMap *map = NEW(BusMap);
    Shortage shortage = NULL;
    for (uint32_t word = 0; word < table_width(table->entry_bits) && !shortage; word++)
        shortage = route_word(&placer->stage->bus, slots[word], word, NULL, map);
    placer->entry = map;
    if (shortage || (!table->profile && placer->request->lookup != LOOKUP_ATCAM))
        return shortage;
    const void *key = table->profile ? (const void *)table->profile : slots;
    return share(placer->stage, (SharedSource){key, map, table->memory});
}

static Shortage add_entries(ActionPlacer *placer, const ActionTable *table) {
    const MemoryNeed need = {MEMORY_ACTION, table_depth(placer->request), table_width(table->entry_bits),
                             .selection = table->profile, .use = table->memory};
    if (need.depth * need.width > MAX_ACTION_PAGES)
        return "SRAM";
    const Shortage shortage = memory_add(placer->memory, &need);
    return shortage ? shortage : route_entries(placer, table);
}

static Shortage add_action_table(ActionPlacer *placer) {
    if (!placer->format.entry_bits)
        return NULL;
    const Extern *profile = placer->request->plan->profile;
    const SharedSource *shared = profile ? find_shared(placer->stage, profile) : NULL;
    ActionTable *table =
        MAKE(ActionTable, .profile = (Extern *)profile, .entry_bits = placer->format.entry_bits,
             .address_bits = address_bits(placer->request), .is_borrowed = shared);
    placer->layout->table = table;
    if (shared) {
        table->memory = shared->memory;
        placer->entry = shared->map;
    } else {
        table->memory = NEW(MemoryUse);
        const Shortage shortage = add_entries(placer, table);
        if (shortage)
            return shortage;
    }
    APPEND(placer->layout->routes, placer->entry->routes);
    return NULL;
}

static Shortage add_result(ActionPlacer *placer, const ResultSource *source) {
    if (!find_shared(placer->stage, source->unit)) {
        BusMap *map = NEW(BusMap);
        Shortage shortage = route_word(&placer->stage->bus, source->slots, 0, source->unit, map);
        if (shortage || (shortage = memory_add_output(placer->memory, source->unit)) ||
            (shortage = share(placer->stage, (SharedSource){source->unit, .map = map})))
            return shortage;
    }
    APPEND(placer->layout->routes, find_shared(placer->stage, source->unit)->map->routes);
    return NULL;
}

// Tables that took the same bytes of one generator would draw the same numbers.
static Shortage add_random(ActionPlacer *placer, uint32_t bytes) {
    const uint32_t count = placer->request->plan->program->chip->stage->random_generators;
    for (uint32_t generator = 0; generator < count; generator++)
        if (!(placer->stage->random_bytes[generator] & bytes)) {
            placer->stage->random_bytes[generator] |= bytes;
            placer->layout->random_generator = generator;
            return NULL;
        }
    return bytes ? "random number generators" : NULL;
}

static Shortage add_immediate_path(ActionPlacer *placer, const ComputedData *computed) {
    const Slots *stored = &placer->format.packing->immediate_slots;
    Shortage shortage = NULL;
    if (placer->request->plan->profile || !(placer->immediate = sibling_map(placer, stored))) {
        Slots slots = *stored;
        for (uint32_t size = 0; size < CONTAINER_SIZES; size++)
            slots.read[size] |= computed->slots.read[size];
        slots.live |= computed->slots.live;
        BusMap *map = NEW(BusMap);
        placer->immediate = map;
        shortage = route_immediate(&placer->stage->bus, slots, map);
        if (!shortage && placer->request->lookup == LOOKUP_ATCAM)
            shortage = share(placer->stage, (SharedSource){stored, .map = map});
    }
    APPEND(placer->layout->routes, placer->immediate->routes);
    return shortage ? shortage : add_random(placer, computed->random_bytes);
}

static const BusMap *bus_map_of(const ActionPlacer *placer, SlotPlace place) {
    switch (place.path) {
    case PATH_IMMEDIATE: return placer->immediate;
    case PATH_ENTRY: return placer->entry;
    default: return find_shared(placer->stage, place.unit)->map;
    }
}

static Operation *operation_of(const ActionPlacer *placer, Instruction *instruction, const SlotNeed *need) {
    Operation *operation = MAKE(Operation, .instruction = instruction);
    if (!need)
        return operation;
    const SlotPlace *places = need_is_computed(need) ? placer->request->plan->program->computed_places
                                                     : placer->format.packing->places;
    const SlotPlace place = places[need->index];
    operation->bus_byte = bus_map_of(placer, place)->at[slot_size_index(need->width)][place.byte];
    operation->rotation = place.rotation;
    return operation;
}

static ActionCode *code_of(const ActionPlacer *placer, uint32_t action) {
    const ActionProgram *program = &placer->request->plan->program->actions[action];
    const struct Packing *packing = placer->format.packing;
    ActionCode *code =
        MAKE(ActionCode, .immediates = packing->immediates[program->shared],
             .entry = packing->entry[program->shared], .handle = program->handle,
             .runs_on_hit = runs_on_hit(placer->request, action), .runs_on_miss = program->can_miss);
    FOR_EACH (Instruction *, instruction, program->instructions)
        PUSH(code->operations, operation_of(placer, instruction, program->needs[instruction_index]));
    return code;
}

Shortage action_add(ActionStage *stage, Crossbar *crossbar, Memory *memory, const ActionRequest *request,
                    ActionLayout **layout) {
    const ComputedData *computed = &request->plan->program->computed;
    ActionPlacer placer = {stage, memory, request, .format = format_of(request)};
    *layout = placer.layout = MAKE(ActionLayout, .code_bits = code_bits(request),
                                   .immediate_bits = immediate_bits(request), .results = computed->results);
    HashNeedList hashes = {0};
    APPEND(hashes, request->hashes);
    APPEND(hashes, computed->hashes);
    Shortage shortage = add_action_table(&placer);
    FOR_EACH (const ResultSource *, source, computed->sources)
        if (!shortage)
            shortage = add_result(&placer, source);
    if (shortage || (shortage = add_immediate_path(&placer, computed)) ||
        (shortage = distribute_hashes(&stage->distribution, crossbar, hashes, &placer.layout->hash_units)))
        return shortage;
    for (uint32_t action = 0; action < request->plan->table->actions.len; action++)
        PUSH(placer.layout->codes, code_of(&placer, action));
    return place_instructions(stage, request, placer.layout->codes);
}

void action_finish(const Crossbar *crossbar, LogicalTable *logical) {
    if (logical->actions)
        FOR_EACH (HashUnit *, unit, logical->actions->hash_units)
            crossbar_finish(crossbar, unit->crossbar);
}
