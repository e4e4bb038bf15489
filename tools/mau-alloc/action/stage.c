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
} Adder;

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
    return entry_bits
               ? MAX(1, div_up(profile ? profile->spec->size : request->entries, page_entries(entry_bits)))
               : 0;
}

uint32_t action_srams(const ActionRequest *request) {
    return table_depth(request) * table_width(format_of(request).entry_bits);
}

static uint32_t address_bits(const ActionRequest *request) {
    return request->plan->profile
               ? log2_up((uint64_t)action_srams(request) * page_entries(format_of(request).entry_bits))
               : 0;
}

static uint64_t default_immediate(const ActionRequest *request) {
    const Table *table = request->plan->table;
    const uint32_t action = request->plan->program->actions[table->default_action].shared;
    uint64_t immediate = 0;
    FOR_EACH (const DataField *, field, format_of(request).packing->immediates[action]) {
        const Expr *value = field->value, *condition = field->condition;
        if (condition && !bits_test(table->default_args.at[condition->index], condition->lo))
            continue;
        const Bits bits = value->op == OP_CONST
                              ? value->value
                              : bits_slice(table->default_args.at[value->index], value->lo, value->width);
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
    const OverheadField all[] = {
        {"immediate", immediate_bits(request),
         request->lookup == LOOKUP_HASH_ACTION ? default_immediate(request) : 0},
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
static const BusMap *sibling_map(const Adder *adder, const void *key) {
    const SharedSource *shared =
        adder->request->lookup == LOOKUP_ATCAM ? find_shared(adder->stage, key) : NULL;
    return shared ? shared->map : NULL;
}

static Shortage route_entries(Adder *adder, const ActionTable *table) {
    const Slots *slots = adder->format.packing->entry_slots;
    if ((adder->entry = sibling_map(adder, slots)))
        return NULL;
    BusMap *map = NEW(BusMap);
    Shortage shortage = NULL;
    for (uint32_t word = 0; word < table_width(table->entry_bits) && !shortage; word++)
        shortage = route_word(&adder->stage->bus, slots[word], word, NULL, map);
    adder->entry = map;
    if (shortage || (!table->profile && adder->request->lookup != LOOKUP_ATCAM))
        return shortage;
    return share(adder->stage,
                 (SharedSource){table->profile ? (const void *)table->profile : slots, map, table->memory});
}

static Shortage add_entries(Adder *adder, const ActionTable *table) {
    const MemoryNeed need = {MEMORY_ACTION, table_depth(adder->request), table_width(table->entry_bits),
                             .selection = table->profile, .use = table->memory};
    const Shortage shortage =
        need.depth * need.width > MAX_ACTION_PAGES ? "SRAM" : memory_add(adder->memory, &need);
    return shortage ? shortage : route_entries(adder, table);
}

static Shortage add_action_table(Adder *adder) {
    const Extern *profile = adder->request->plan->profile;
    const SharedSource *shared = profile ? find_shared(adder->stage, profile) : NULL;
    if (!adder->format.entry_bits)
        return NULL;
    adder->layout->table =
        MAKE(ActionTable, .profile = (Extern *)profile, .entry_bits = adder->format.entry_bits,
             .address_bits = address_bits(adder->request), .memory = shared ? shared->memory : NEW(MemoryUse),
             .is_borrowed = shared);
    adder->entry = shared ? shared->map : NULL;
    const Shortage shortage = shared ? NULL : add_entries(adder, adder->layout->table);
    if (!shortage)
        APPEND(adder->layout->routes, adder->entry->routes);
    return shortage;
}

static Shortage add_result(Adder *adder, const ResultSource *source) {
    if (!find_shared(adder->stage, source->unit)) {
        BusMap *map = NEW(BusMap);
        Shortage shortage = route_word(&adder->stage->bus, source->slots, 0, source->unit, map);
        if (shortage || (shortage = memory_add_output(adder->memory, source->unit)) ||
            (shortage = share(adder->stage, (SharedSource){source->unit, .map = map})))
            return shortage;
    }
    APPEND(adder->layout->routes, find_shared(adder->stage, source->unit)->map->routes);
    return NULL;
}

// Tables that took the same bytes of one generator would draw the same numbers.
static Shortage add_random(Adder *adder, uint32_t bytes) {
    const uint32_t count =
        MIN(adder->request->plan->program->chip->stage->random_generators, MAX_RANDOM_GENERATORS);
    for (uint32_t generator = 0; generator < count; generator++)
        if (!(adder->stage->random_bytes[generator] & bytes)) {
            adder->stage->random_bytes[generator] |= bytes;
            adder->layout->random_generator = generator;
            return NULL;
        }
    return bytes ? "random number generators" : NULL;
}

static Shortage add_immediate_path(Adder *adder, const Signals *signals) {
    const Slots *stored = &adder->format.packing->immediate_slots;
    Shortage shortage = NULL;
    if (adder->request->plan->profile || !(adder->immediate = sibling_map(adder, stored))) {
        Slots slots = *stored;
        for (uint32_t size = 0; size < CONTAINER_SIZES; size++)
            slots.read[size] |= signals->slots.read[size];
        slots.live |= signals->slots.live;
        BusMap *map = NEW(BusMap);
        adder->immediate = map;
        shortage = route_immediate(&adder->stage->bus, slots, map);
        if (!shortage && adder->request->lookup == LOOKUP_ATCAM)
            shortage = share(adder->stage, (SharedSource){stored, .map = map});
    }
    APPEND(adder->layout->routes, adder->immediate->routes);
    return shortage ? shortage : add_random(adder, signals->random_bytes);
}

static Operation *operation_of(const Adder *adder, Instruction *instruction, const SlotNeed *need) {
    Operation *operation = MAKE(Operation, .instruction = instruction);
    if (!need)
        return operation;
    const SlotPlace *places =
        need_is_signal(need) ? adder->request->plan->program->signal_places : adder->format.packing->places;
    const SlotPlace place = places[need->index];
    const BusMap *map = place.path == PATH_IMMEDIATE ? adder->immediate
                        : place.path == PATH_ENTRY   ? adder->entry
                                                     : find_shared(adder->stage, place.unit)->map;
    operation->bus_byte = map->at[slot_size_index(need->width)][place.byte];
    operation->rotation = place.rotation;
    return operation;
}

static ActionCode *code_of(const Adder *adder, uint32_t action) {
    const ActionProgram *program = &adder->request->plan->program->actions[action];
    const struct Packing *packing = adder->format.packing;
    ActionCode *code =
        MAKE(ActionCode, .immediates = packing->immediates[program->shared],
             .entry = packing->entry[program->shared], .handle = program->handle,
             .runs_on_hit = runs_on_hit(adder->request, action), .runs_on_miss = program->can_miss);
    FOR_EACH (Instruction *, instruction, program->instructions)
        PUSH(code->operations, operation_of(adder, instruction, program->needs[instruction_index]));
    return code;
}

Shortage action_add(ActionStage *stage, Crossbar *crossbar, Memory *memory, const ActionRequest *request,
                    ActionLayout **layout) {
    const Signals *signals = &request->plan->program->signals;
    Adder adder = {stage, memory, request, .format = format_of(request)};
    *layout = adder.layout = MAKE(ActionLayout, .code_bits = code_bits(request),
                                  .immediate_bits = immediate_bits(request), .results = signals->results);
    HashNeedList hashes = {0};
    APPEND(hashes, request->hashes);
    APPEND(hashes, signals->hashes);
    Shortage shortage = add_action_table(&adder);
    FOR_EACH (const ResultSource *, source, signals->sources)
        shortage = shortage ? shortage : add_result(&adder, source);
    if (shortage || (shortage = add_immediate_path(&adder, signals)) ||
        (shortage = distribute_hashes(&stage->distribution, crossbar, hashes, &adder.layout->hash_units)))
        return shortage;
    for (uint32_t action = 0; action < request->plan->table->actions.len; action++)
        PUSH(adder.layout->codes, code_of(&adder, action));
    return place_instructions(stage, request, adder.layout->codes);
}

void action_finish(const Crossbar *crossbar, LogicalTable *logical) {
    if (logical->actions)
        FOR_EACH (HashUnit *, unit, logical->actions->hash_units)
            crossbar_finish(crossbar, unit->crossbar);
}
