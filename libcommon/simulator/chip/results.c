// Decodes the overhead bits of the entry that a lookup found. It gives the instructions to run, their action
// data and the next table, and it calls the attached externs at the addresses that those bits hold.
//
// The chip sees only the bits, so a wrong layout gives a wrong result here too. The action that the control
// plane intended is used for the trace, for a miss, and for what no overhead encodes.
#include "../program/program.h"
#include "match.h"
#include "pipefit/stateful.h"

enum { DECODED_INDEX_BITS = 32 };

typedef struct {
    Pass *pass;
    const Wiring *wiring;
    const LogicalTable *logical;
    Overhead overhead;
    const Action *action; // the intended one; NULL if the gateway inhibits the table
    bool is_miss;         // the overhead comes from the driver's registers, and no hash arrives
} Decoder;

int32_t coded_action(const ActionLayout *layout, uint64_t code) {
    FOR_EACH (const ActionCode *, candidate, layout->codes)
        if (candidate->runs_on_hit && (!layout->code_bits || candidate->code == code))
            return (int32_t)candidate_index;
    return -1;
}

const LogicalTable *next_after_hit(const LogicalTable *logical, Overhead overhead, int32_t coded) {
    if (logical->match->next == NEXT_BY_CODE)
        return coded < 0 ? NULL : logical->successors.at[coded]->on_hit;
    const LogicalTableList successors = hit_successors(logical);
    const uint64_t number = logical->match->next == NEXT_FIXED ? 0 : overhead.of[OVERHEAD_NEXT];
    return number < successors.len ? successors.at[number] : NULL;
}

static uint64_t hash_output(const Decoder *decoder, HashOutput output) {
    FOR_EACH (const HashUnit *, unit, decoder->logical->actions->hash_units)
        if (unit->output == output && !decoder->is_miss)
            return hash_unit_output(decoder->pass, decoder->wiring, unit);
    return 0;
}

// The call whose meter type is `type`, preferring `own`, the intended action's call. If the entry stores no
// type, every hit has the type of the table's first call.
static const Stmt *call_of_type(const LogicalTable *logical, const Extern *memory, const Stmt *own,
                                bool has_type, uint64_t type) {
    FOR_EACH (const Action *, action, logical->table->actions) {
        const Stmt *call = stateful_call_to(action, memory);
        if (call && logical->actions->codes.at[action_index]->runs_on_hit &&
            (!has_type || stateful_call_type(call) == type)) {
            const bool is_like_own = own && stateful_call_type(own) == stateful_call_type(call);
            return is_like_own ? own : call;
        }
    }
    return NULL;
}

const AttachedAddress *address_of(const LogicalTable *logical, const Extern *memory) {
    const AttachedLayout *attached = logical->attached;
    return memory->spec->kind == EXTERN_COUNTER ? attached->counter_address : attached->meter_address;
}

const Stmt *decoded_call(const LogicalTable *logical, const Extern *memory, Overhead overhead,
                         const Action *intended, bool is_miss) {
    const AttachedAddress *address = address_of(logical, memory);
    const bool is_counter = memory->spec->kind == EXTERN_COUNTER;
    const OverheadKind enable = is_counter ? OVERHEAD_COUNTER_ENABLE : OVERHEAD_METER_ENABLE;
    if (address->has_enable && !overhead.of[enable])
        return NULL;
    // An inhibited lookup has an address that belongs to no entry, so no direct extern runs.
    if (!intended && memory->spec->is_direct)
        return NULL;
    const Stmt *own = intended ? stateful_call_to(intended, memory) : NULL;
    if (is_miss)
        return own;
    return call_of_type(logical, memory, own, address->has_type, overhead.of[OVERHEAD_METER_TYPE]);
}

uint32_t hashed_index_shift(const AttachedMemory *memory) {
    const ExternKind kind = memory->unit->spec->kind;
    const uint32_t subword_bits = kind == EXTERN_COUNTER ? COUNTER_SUBWORD_BITS : METER_SUBWORD_BITS;
    const uint32_t per_word = kind == EXTERN_ACTION_SELECTOR ? SRAM_WORD_BITS : memory->per_word;
    return subword_bits - MIN(log2_up(per_word), subword_bits);
}

static uint64_t addressed_index(const Decoder *decoder, const AttachedMemory *memory) {
    const bool is_counter = memory->unit->spec->kind == EXTERN_COUNTER;
    const OverheadKind stored = is_counter ? OVERHEAD_COUNTER_ADDRESS : OVERHEAD_METER_ADDRESS;
    const HashOutput hashed = is_counter ? HASH_TO_STATS_ADDRESS : HASH_TO_METER_ADDRESS;
    if (address_of(decoder->logical, memory->unit)->kind != ADDRESS_HASHED)
        return decoder->overhead.of[stored];
    return hash_output(decoder, hashed) >> hashed_index_shift(memory);
}

static void call_memory(const Decoder *decoder, const AttachedMemory *memory) {
    const Stmt *call =
        decoded_call(decoder->logical, memory->unit, decoder->overhead, decoder->action, decoder->is_miss);
    if (!call)
        return;
    Stmt addressed = *call;
    if (call->index)
        addressed.index = expr_number(DECODED_INDEX_BITS, addressed_index(decoder, memory));
    PUSH(decoder->pass->activation->calls, (CallResults){call->unit, call_extern(decoder->pass, &addressed)});
}

static void make_calls(const Decoder *decoder) {
    const AttachedLayout *attached = decoder->logical->attached;
    for (uint32_t i = 0; attached && i < attached->memories.len; i++)
        call_memory(decoder, attached->memories.at[i]);
    for (uint32_t i = 0; decoder->action && !decoder->is_miss && i < decoder->action->body.len; i++) {
        const Stmt *stmt = decoder->action->body.at[i];
        if (stmt->kind == STMT_CALL && !stateful_memory(stmt->unit))
            PUSH(decoder->pass->activation->calls,
                 (CallResults){stmt->unit, call_extern(decoder->pass, stmt)});
    }
}

// The immediate data is the OR of the entry's immediates, two hash units, a meter's colour and random bits.
static Bits immediate_path(const Decoder *decoder) {
    uint64_t path = decoder->overhead.of[OVERHEAD_IMMEDIATE] |
                    (hash_output(decoder, HASH_TO_IMMEDIATE_LOW) & low_mask(HASH_UNIT_BITS)) |
                    hash_output(decoder, HASH_TO_IMMEDIATE_HIGH) << HASH_UNIT_BITS;
    FOR_EACH (const DataField *, field, decoder->logical->actions->results)
        if (field->lo < IMMEDIATE_BITS)
            path |= bits_low(evaluate(decoder->pass, field->value)) << field->lo;
    return bits_of(IMMEDIATE_BITS, path);
}

// The selector adds the place of the member that it picks to the entry's pointer.
static const Member *pointed_member(const Decoder *decoder, const Extern *profile) {
    Pass *pass = decoder->pass;
    const Extern *selector = extern_of_kind(decoder->logical->table->externs, EXTERN_ACTION_SELECTOR);
    uint64_t address = decoder->overhead.of[OVERHEAD_ACTION_ADDRESS];
    if (selector && decoder->overhead.of[OVERHEAD_METER_ENABLE]) {
        const uint32_t word = (uint32_t)decoder->overhead.of[OVERHEAD_METER_ADDRESS];
        const Group *group = find_numbered(&device_extern(pass->device, selector)->by_address, word);
        if (!group)
            return NULL;
        address += pick_member(pass, selector, group, selector_hash(pass, decoder->wiring, selector));
    }
    return find_numbered(&device_extern(pass->device, profile)->by_address, (uint32_t)address);
}

// The entry of the action data table. If that is an action profile, `bound` becomes the member that the
// overhead points to.
static Bits action_entry(const Decoder *decoder, BoundAction *bound) {
    const ActionLayout *layout = decoder->logical->actions;
    const uint32_t width = layout->table ? MIN(layout->table->entry_bits, BITS_MAX_WIDTH) : 0;
    if (layout->table && layout->table->profile && bound->member) {
        const Binding pointed = {BIND_MEMBER,
                                 .member = (Member *)pointed_member(decoder, layout->table->profile)};
        if (!pointed.member || !bound_action(decoder->pass->device, decoder->logical->table, pointed, bound))
            return bits_of(width, 0);
    }
    return data_word(width, layout->codes.at[bound->action]->entry, bound->args);
}

// The driver sets a default action on the miss path, which a hash action with no key never takes.
static BoundAction intended_action(Pass *pass, const LogicalTable *logical, const LiveEntry *entry) {
    const Table *table = logical->table;
    const Binding *fallback = device_entries(pass->device, table)->fallback;
    BoundAction bound = {.action = table->default_action, .args = table->default_args};
    if (entry)
        bound_action(pass->device, table, entry->binding, &bound);
    else if (fallback && (logical->match->kind != LOOKUP_HASH_ACTION || logical->match->key.len))
        bound_action(pass->device, table, *fallback, &bound);
    return bound;
}

static const ActionCode *code_or_null(const LogicalTable *logical, int32_t action) {
    return action < 0 ? NULL : logical->actions->codes.at[action];
}

TableResult table_result(Pass *pass, const Wiring *wiring, const LogicalTable *logical, Lookup lookup,
                         Activation *activation) {
    const bool has_payload = logical->match->kind == LOOKUP_HASH_ACTION;
    BoundAction bound = intended_action(pass, logical, lookup.entry);
    const uint32_t intended = bound.action;
    Decoder decoder = {pass,
                       wiring,
                       logical,
                       lookup.overhead,
                       logical->table->actions.at[intended],
                       .is_miss = !lookup.entry && !has_payload};
    int32_t coded = (int32_t)intended;
    if (decoder.is_miss)
        decoder.overhead = overhead_for(logical, &bound);
    else
        coded = coded_action(logical->actions, decoder.overhead.of[OVERHEAD_ACTION]);
    TableResult result = {code_or_null(logical, coded), .entry = action_entry(&decoder, &bound)};
    *activation = activate(pass, logical->table, lookup.entry, intended, bound.args);
    begin_action(pass, activation);
    make_calls(&decoder);
    result.immediate = immediate_path(&decoder);
    const bool is_hit = has_payload ? logical->match->key.len : !decoder.is_miss;
    result.next =
        is_hit ? next_after_hit(logical, decoder.overhead, coded) : logical->successors.at[intended]->on_miss;
    return result;
}

TableResult inhibited_result(Pass *pass, const Wiring *wiring, const LogicalTable *logical,
                             Activation *activation) {
    const Decoder decoder = {pass, wiring, logical, .action = NULL};
    const int32_t coded = coded_action(logical->actions, 0);
    *activation = (Activation){.table = logical->table, .handle = DEFAULT_HANDLE};
    pass->activation = activation;
    make_calls(&decoder);
    return (TableResult){.code = code_or_null(logical, coded)};
}
