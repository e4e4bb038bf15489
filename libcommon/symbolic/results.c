// What follows from a lookup: the driver's bits for each action, and from those alone the instructions, their
// data, the externs' addresses and the next table.
#include "../simulator/driver/exact.h"
#include "pipefit/stateful.h"
#include "stage.h"

enum { ADDRESS_BITS = 32 };

typedef struct {
    Run *run;
    const Wiring *wiring;
    const LogicalTable *logical;
    Vector hashes[HashOutput_count]; // once they are needed
} Decoder;

// The overhead of one action. What does not depend on its arguments is as the simulator has it.
typedef struct {
    const Action *action; // NULL if the table is stopped
    bool is_miss;         // the overhead comes from the driver's registers, and no hash arrives
    Overhead fixed;
    Vector immediate, counter_address, meter_address;
} StoredEntry;

static Vector hash_output(Decoder *decoder, const StoredEntry *entry, HashOutput output) {
    if (entry->is_miss)
        return (Vector){0};
    FOR_EACH (const HashUnit *, unit, decoder->logical->actions->hash_units)
        if (unit->output == output && !decoder->hashes[output].width)
            decoder->hashes[output] = hash_unit_value(decoder->run, decoder->wiring, unit);
    return decoder->hashes[output];
}

// Of a constant or a parameter. A hash is not the driver's to write.
static Vector written_value(Run *run, const Expr *value) {
    return value->op == OP_PARAM || value->op == OP_CONST ? evaluate_symbolic(run, value)
                                                          : vector_number(value->width, 0);
}

static Vector with_ored(Vector word, uint32_t lo, Vector part) {
    return vector_deposit(word, lo, vector_or(vector_slice(word, lo, part.width), part));
}

static Vector written_word(Run *run, uint32_t width, DataFieldList fields) {
    Vector word = vector_number(width, 0);
    FOR_EACH (const DataField *, field, fields) {
        const Lit counts =
            field->condition ? lit_not(vector_is_zero(written_value(run, field->condition))) : LIT_TRUE;
        word = with_ored(word, field->lo, vector_if(counts, written_value(run, field->value)));
    }
    return word;
}

static uint32_t stored_width(const MatchLayout *match, OverheadKind kind) {
    uint32_t width = 0;
    FOR_EACH (const OverheadField *, field, match->overhead)
        if (overhead_kind(field) == kind)
            width = field->width;
    return width;
}

static StoredEntry wanted_entry(Run *run, const LogicalTable *logical, uint32_t number) {
    const Action *action = logical->table->actions.at[number];
    StoredEntry entry = {
        action, .fixed = overhead_for(logical, &(BoundAction){.action = number}),
        .immediate = written_word(run, IMMEDIATE_BITS, logical->actions->codes.at[number]->immediates)};
    for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++) {
        const Extern *memory = logical->attached->memories.at[i]->unit;
        const Stmt *call = stateful_call_to(action, memory);
        if (call && call->index)
            *(memory->spec->kind == EXTERN_COUNTER ? &entry.counter_address : &entry.meter_address) =
                written_value(run, call->index);
    }
    return entry;
}

static StoredEntry stored_entry(const MatchLayout *match, StoredEntry wanted) {
    return (StoredEntry){
        wanted.action, .fixed = overhead_as_stored(match, wanted.fixed),
        .immediate = vector_slice(wanted.immediate, 0, stored_width(match, OVERHEAD_IMMEDIATE)),
        .counter_address =
            vector_slice(wanted.counter_address, 0, stored_width(match, OVERHEAD_COUNTER_ADDRESS)),
        .meter_address = vector_slice(wanted.meter_address, 0, stored_width(match, OVERHEAD_METER_ADDRESS))};
}

// The gateway's payload stands in for an entry's overhead.
static StoredEntry payload_entry(const MatchLayout *match, const Action *action) {
    StoredEntry entry = {.action = action};
    FOR_EACH (const OverheadField *, field, match->overhead)
        entry.fixed.of[overhead_kind(field)] = field->value & low_mask(field->width);
    entry.immediate = vector_number(IMMEDIATE_BITS, entry.fixed.of[OVERHEAD_IMMEDIATE]);
    entry.counter_address = vector_number(ADDRESS_BITS, entry.fixed.of[OVERHEAD_COUNTER_ADDRESS]);
    entry.meter_address = vector_number(ADDRESS_BITS, entry.fixed.of[OVERHEAD_METER_ADDRESS]);
    return entry;
}

static Vector addressed_index(Decoder *decoder, const StoredEntry *entry, const AttachedMemory *memory) {
    const bool is_counter = memory->unit->spec->kind == EXTERN_COUNTER;
    if (address_of(decoder->logical, memory->unit)->kind != ADDRESS_HASHED)
        return vector_slice(is_counter ? entry->counter_address : entry->meter_address, 0, ADDRESS_BITS);
    const Vector hash =
        hash_output(decoder, entry, is_counter ? HASH_TO_STATS_ADDRESS : HASH_TO_METER_ADDRESS);
    return vector_slice(hash, hashed_index_shift(memory), ADDRESS_BITS);
}

static void make_call(Run *run, const Stmt *call, Vector index) {
    run->pos = call->pos;
    const VectorList values = call_symbolic(run, call, index);
    PUSH(run->frame->calls, (Returned){call->unit, values});
}

// A hash action's entries are numbered by its first hash unit, and a direct extern's must be numbered alike.
static Lit misses_own_entry(Decoder *decoder, const StoredEntry *entry, const AttachedMemory *memory) {
    const HashUnit *unit = decoder->logical->actions->hash_units.at[0];
    const Vector own =
        vector_slice(hash_unit_value(decoder->run, decoder->wiring, unit), unit->shift, ADDRESS_BITS);
    return vector_differs(own, addressed_index(decoder, entry, memory));
}

static Lit is_misaddressed(Decoder *decoder, const StoredEntry *entry, const Stmt *call,
                           const AttachedMemory *memory) {
    const LogicalTable *logical = decoder->logical;
    const AttachedAddress *address = address_of(logical, memory->unit);
    if (stateful_is_counted(call))
        return address->kind != ADDRESS_COUNTED || address->method != call->method;
    if (!memory->unit->spec->is_direct)
        return address->kind != ADDRESS_STORED && address->kind != ADDRESS_HASHED;
    if (logical->match->kind == LOOKUP_HASH_ACTION && is_hashed_lookup(logical))
        return misses_own_entry(decoder, entry, memory);
    return address->kind != ADDRESS_DIRECT;
}

// The call's own record says how it is addressed, and what colour a meter is given. The chip must agree.
static void check_call(Decoder *decoder, const StoredEntry *entry, const Stmt *call,
                       const AttachedMemory *memory) {
    Run *run = decoder->run;
    Lit is_wrong = is_misaddressed(decoder, entry, call, memory);
    if (memory->unit->spec->kind == EXTERN_METER) {
        const Vector wanted = call->args.len ? evaluate_symbolic(run, call->args.at[0]) : (Vector){0};
        const Vector found = hash_output(decoder, entry, HASH_TO_METER_COLOR);
        is_wrong = lit_or(is_wrong, vector_differs(vector_slice(found, 0, PRECOLOR_BITS),
                                                   vector_slice(wanted, 0, PRECOLOR_BITS)));
    }
    note_fault(run, lit_and(run->guard, is_wrong), call->pos, "the call to %s", memory_name(memory->unit));
}

static void make_calls(Decoder *decoder, const StoredEntry *entry) {
    const LogicalTable *logical = decoder->logical;
    for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++) {
        const AttachedMemory *memory = logical->attached->memories.at[i];
        const Stmt *call = decoded_call(logical, memory->unit, entry->fixed, entry->action, entry->is_miss);
        if (!call)
            continue;
        check_call(decoder, entry, call, memory);
        make_call(decoder->run, call, call->index ? addressed_index(decoder, entry, memory) : (Vector){0});
    }
    for (uint32_t i = 0; entry->action && !entry->is_miss && i < entry->action->body.len; i++) {
        const Stmt *stmt = entry->action->body.at[i];
        if (stmt->kind == STMT_CALL && !stateful_memory(stmt->unit))
            make_call(decoder->run, stmt, (Vector){0});
    }
}

// Into it are ORed the entry's immediates, two hash units, a colour and random numbers.
static Vector immediate_path(Decoder *decoder, const StoredEntry *entry) {
    Vector path = vector_slice(entry->immediate, 0, IMMEDIATE_BITS);
    path = with_ored(path, 0,
                     vector_slice(hash_output(decoder, entry, HASH_TO_IMMEDIATE_LOW), 0, HASH_UNIT_BITS));
    path = with_ored(path, HASH_UNIT_BITS, hash_output(decoder, entry, HASH_TO_IMMEDIATE_HIGH));
    FOR_EACH (const DataField *, field, decoder->logical->actions->results)
        path = with_ored(path, field->lo, evaluate_symbolic(decoder->run, field->value));
    return path;
}

static Vector result_path(const Frame *frame, const Extern *memory) {
    Vector path = vector_number(SRAM_WORD_BITS, 0);
    FOR_EACH (Returned, call, frame->calls)
        for (uint32_t i = 0; stateful_memory(call.unit) == memory && i < call.values.len; i++)
            path = with_ored(path, stateful_output_position(i), call.values.at[i]);
    return path;
}

static Vector driven_bus(const Run *run, const ActionLayout *layout, Vector immediate, Vector data) {
    Vector bus = vector_number(layout->routes.len ? BYTE_BITS * run->chip->stage->action_bus_bytes : 0, 0);
    FOR_EACH (const BusRoute *, route, layout->routes) {
        Vector path = route->path == PATH_IMMEDIATE ? immediate : data;
        if (route->path == PATH_RESULT)
            path = result_path(run->frame, route->unit);
        bus = with_ored(bus, BYTE_BITS * route->bus_byte,
                        vector_slice(path, BYTE_BITS * route->source_byte, BYTE_BITS * route->bytes));
    }
    return bus;
}

static const ActionCode *code_numbered(const ActionLayout *layout, int32_t number) {
    return number < 0 ? NULL : layout->codes.at[number];
}

// `ending` comes with its guards.
static Ending end_by(Decoder *decoder, const Outcome *outcome, uint32_t number, bool is_hit, Ending ending) {
    Run *run = decoder->run;
    const LogicalTable *logical = decoder->logical;
    const MatchLayout *match = logical->match;
    const ActionLayout *layout = logical->actions;
    Frame frame = {outcome->args[number], .handle = outcome->handle};
    run->frame = &frame;
    run->guard = ending.guard;
    StoredEntry entry = wanted_entry(run, logical, number);
    if (match->kind == LOOKUP_HASH_ACTION)
        entry = payload_entry(match, entry.action);
    else if (is_hit)
        entry = stored_entry(match, entry);
    else
        entry.is_miss = true;
    const int32_t coded =
        entry.is_miss ? (int32_t)number : coded_action(layout, entry.fixed.of[OVERHEAD_ACTION]);
    make_calls(decoder, &entry);
    const Vector data =
        written_word(run, layout->table ? layout->table->entry_bits : 0, layout->codes.at[number]->entry);
    ending.action = entry.action;
    ending.code = code_numbered(layout, coded);
    ending.bus = driven_bus(run, layout, immediate_path(decoder, &entry), data);
    const bool follows_hit = match->kind == LOOKUP_HASH_ACTION ? match->key.len : is_hit;
    ending.next =
        follows_hit ? next_after_hit(logical, entry.fixed, coded) : logical->successors.at[number]->on_miss;
    run->frame = NULL;
    return ending;
}

// The parts hold the entries in their order, each from where the last has ended.
static bool is_in_sequence(const Run *run, const LogicalTable *logical) {
    const LogicalTableList parts = run->program->parts[logical->table->id];
    const uint32_t place = (uint32_t)INDEX_OF(parts, logical);
    const LogicalTable *before = place ? parts.at[place - 1] : &(LogicalTable){0};
    return logical->part == place && logical->first_entry == before->first_entry + before->entries;
}

// The driver may put an entry in any part.
static Lit lies_in_part(Run *run, const LogicalTable *logical) {
    const LogicalTableList parts = run->program->parts[logical->table->id];
    const char *name = text_format("part %s %d", logical->table->name, run->is_source);
    const Vector is_in = world_unknown(run->world, name, parts.len - 1);
    const uint32_t place = (uint32_t)INDEX_OF(parts, logical);
    const Lit is_not_earlier = vector_is_zero(vector_slice(is_in, 0, place));
    return place == is_in.width ? is_not_earlier : lit_and(is_not_earlier, is_in.bits[place]);
}

static bool has_parameter(DataFieldList fields) {
    FOR_EACH (const DataField *, field, fields)
        if (field->value->op == OP_PARAM || field->condition)
            return true;
    return false;
}

// The entry that names a group is one for all its members, and so can hold none of their arguments.
static bool entry_holds_argument(const LogicalTable *logical) {
    FOR_EACH (const ActionCode *, code, logical->actions->codes)
        if (code->runs_on_hit && has_parameter(code->immediates))
            return true;
    return false;
}

// An entry that names a member must not go through the selector.
static bool is_enabled_by_entry(const LogicalTable *logical) {
    const AttachedAddress *address = logical->attached ? logical->attached->meter_address : NULL;
    return address && address->kind == ADDRESS_STORED && address->has_enable;
}

// The driver gives out members and a selector's words from the top down, so a pointer needs all its bits.
static void check_pointers(Run *run, const LogicalTable *logical, Lit hits) {
    const Table *table = logical->table;
    const MatchLayout *match = logical->match;
    const ActionTable *data = logical->actions->table;
    const Extern *selector = extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR);
    const bool is_misplaced =
        (data && data->profile != table_profile(table)) || (selector && entry_holds_argument(logical));
    note_fault(run, lit_and(run->guard, is_misplaced), table->pos, "the members of table %s",
               shared_name(table));
    if (!data || !data->profile)
        return;
    bool is_narrow = stored_width(match, OVERHEAD_ACTION_ADDRESS) < log2_up(data->profile->spec->size);
    if (selector)
        is_narrow |= stored_width(match, OVERHEAD_METER_ADDRESS) < stateful_index_bits(selector) ||
                     !stored_width(match, OVERHEAD_METER_ENABLE) || !is_enabled_by_entry(logical);
    note_fault(run, lit_and(lit_and(run->guard, hits), is_narrow), table->pos, "the pointers of table %s",
               shared_name(table));
}

static void check_inputs(Run *run, const Wiring *wiring, const LogicalTable *logical) {
    for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++) {
        const Extern *unit = logical->attached->memories.at[i]->unit;
        note_fault(run, lit_and(run->guard, alu_is_miswired(run, wiring, logical->stage, unit)), unit->pos,
                   "the inputs of %s", memory_name(unit));
    }
}

static void note_selector_hash(Run *run, const Wiring *wiring, const Table *table) {
    const Expr *hash = selection_hash(table);
    if (!hash)
        return;
    const CrossbarUse *use =
        map_get_by_address(&wiring->selectors, extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR));
    const Vector columns =
        use ? hash_group_output(run, wiring, use->hash_group, low_mask(hash->width)) : (Vector){0};
    note_selection(run, table, vector_slice(columns, 0, hash->width));
}

// When the action that runs, or the data in its entry, is not that with which the table starts.
static Lit needs_other_default(const LogicalTable *logical, const Outcome *outcome) {
    const uint32_t first = logical->table->default_action;
    Lit differs = lit_not(outcome->runs.at[first]);
    const VectorList args = outcome->args[first];
    const BitsList first_args = logical->table->default_args;
    if (has_parameter(logical->actions->codes.at[first]->entry))
        for (uint32_t i = 0; i < MIN(args.len, first_args.len); i++)
            differs = lit_or(differs, vector_differs(args.at[i], vector_slice(vector_const(first_args.at[i]),
                                                                              0, args.at[i].width)));
    return differs;
}

EndingList table_endings(Run *run, const Wiring *wiring, const LogicalTable *logical, Lit *passes_on) {
    const Table *table = logical->table;
    const bool is_split = run->program->parts[table->id].len > 1;
    run->pos = table->pos;
    if (table->api && !logical->part)
        match_guard(run, shared_name(table));
    const Lit guard = run->guard;
    const Outcome outcome = table_outcome(run, table, search_keys(run, wiring, logical), is_split);
    note_selector_hash(run, wiring, table);
    const Lit hits =
        logical->match->kind == LOOKUP_MISS ? LIT_FALSE : lit_and(outcome.hits, lies_in_part(run, logical));
    check_pointers(run, logical, hits);
    check_inputs(run, wiring, logical);
    note_fault(run, lit_and(guard, !is_in_sequence(run, logical)), table->pos, "the parts of table %s",
               shared_name(table));
    // The driver sets a default action on the miss path, which a hash action with no key never takes.
    if (logical->match->kind == LOOKUP_HASH_ACTION && !logical->match->key.len)
        note_fault(run, lit_and(guard, needs_other_default(logical, &outcome)), table->pos,
                   "the default action of table %s", shared_name(table));
    if (is_split && table->api && table->api->has_idle_timeout && !table_entry_count(table))
        note_idle_timer(run, table, lit_and(guard, hits));
    // An entry that this part does not find is as good as none, but the outcome has no default action for
    // that.
    const Lit is_lost = lit_and(outcome.hits, lit_not(hits));
    *passes_on = logical->next_part ? lit_not(hits) : LIT_FALSE;
    if (!logical->next_part)
        note_fault(run, lit_and(guard, is_lost), table->pos, "an entry of table %s that no part finds",
                   shared_name(table));
    Decoder decoder = {.run = run, .wiring = wiring, .logical = logical};
    for (uint32_t output = 0; output < HashOutput_count; output++)
        hash_output(&decoder, &(StoredEntry){0}, output);
    EndingList endings = {0};
    FOR_EACH (Lit, runs, outcome.runs) {
        const Lit action_guard = lit_and(guard, logical->next_part ? lit_and(runs, hits) : runs);
        for (uint32_t is_hit = 0; is_hit < 2 && action_guard != LIT_FALSE; is_hit++) {
            const Lit variant =
                lit_not_if(lit_decided(action_guard, logical->next_part ? hits : outcome.hits), !is_hit);
            if (variant == LIT_FALSE)
                continue;
            const Ending ending = {logical, .lookup_guard = guard, .guard = lit_and(action_guard, variant),
                                   .action_guard = action_guard,
                                   .condition =
                                       lit_and(logical->next_part ? lit_and(runs, hits) : runs, variant)};
            const ActionCode *code = logical->actions->codes.at[runs_index];
            if (logical->match->kind != LOOKUP_HASH_ACTION &&
                !(is_hit ? code->runs_on_hit : code->runs_on_miss))
                note_fault(run, ending.guard, table->pos, "action %s of table %s, which cannot run",
                           table->actions.at[runs_index]->name, shared_name(table));
            PUSH(endings, end_by(&decoder, &outcome, runs_index, is_hit, ending));
        }
    }
    run->guard = guard;
    return endings;
}

Ending stopped_ending(Run *run, const Wiring *wiring, const LogicalTable *logical) {
    Decoder decoder = {.run = run, .wiring = wiring, .logical = logical};
    Frame frame = {.handle = vector_number(ADDRESS_BITS, 0)};
    run->frame = &frame;
    make_calls(&decoder, &(StoredEntry){0});
    const Ending ending = {logical, .guard = run->guard, .action_guard = run->guard,
                           .code = code_numbered(logical->actions, coded_action(logical->actions, 0)),
                           .bus = driven_bus(run, logical->actions, (Vector){0}, (Vector){0})};
    run->frame = NULL;
    return ending;
}
