// Encodes an action as the driver does. It takes a logical table and an action with its arguments, and gives
// the entry's overhead fields and its action data. chip/results.c decodes them.
#include "driver.h"
#include "pipefit/stateful.h"

static const char *const NAMES[OVERHEAD_OTHER] = {
    [OVERHEAD_NEXT] = "next",
    [OVERHEAD_ACTION] = "action",
    [OVERHEAD_IMMEDIATE] = "immediate",
    [OVERHEAD_ACTION_ADDRESS] = "action_addr",
    [OVERHEAD_COUNTER_ADDRESS] = "counter_addr",
    [OVERHEAD_COUNTER_ENABLE] = "counter_pfe",
    [OVERHEAD_METER_ADDRESS] = "meter_addr",
    [OVERHEAD_METER_ENABLE] = "meter_pfe",
    [OVERHEAD_METER_TYPE] = "meter_type",
};

OverheadKind overhead_kind(const OverheadField *field) {
    OverheadKind kind = 0;
    while (kind < OVERHEAD_OTHER && !text_equal(NAMES[kind], field->name))
        kind++;
    return kind;
}

// The value of a constant or a parameter. Anything else, such as a hash, is zero: the driver does not write
// it.
static Bits data_value(const Expr *value, BitsList args) {
    if (value->op == OP_PARAM && value->index < args.len)
        return bits_slice(args.at[value->index], value->lo, value->width);
    return value->op == OP_CONST ? value->value : bits_of(value->width, 0);
}

Bits data_word(uint32_t width, DataFieldList fields, BitsList args) {
    Bits word = bits_of(width, 0);
    FOR_EACH (const DataField *, field, fields)
        if (!field->condition || !bits_is_zero(data_value(field->condition, args)))
            word =
                bits_or(word, bits_shl(bits_resize(data_value(field->value, args), width, false), field->lo));
    return word;
}

LogicalTableList hit_successors(const LogicalTable *logical) {
    LogicalTableList successors = {0};
    FOR_EACH (const ActionCode *, code, logical->actions->codes)
        if (code->runs_on_hit)
            PUSH_UNIQUE(successors, logical->successors.at[code_index]->on_hit);
    return successors;
}

static void add_pointers(Overhead *overhead, const LogicalTable *logical, const BoundAction *bound) {
    const Action *action = logical->table->actions.at[bound->action];
    FOR_EACH (const AttachedMemory *, memory, logical->attached->memories) {
        const Stmt *call = stateful_call_to(action, memory->unit);
        const bool is_counter = memory->unit->spec->kind == EXTERN_COUNTER;
        if (!call)
            continue;
        const OverheadKind enable = is_counter ? OVERHEAD_COUNTER_ENABLE : OVERHEAD_METER_ENABLE;
        const OverheadKind address = is_counter ? OVERHEAD_COUNTER_ADDRESS : OVERHEAD_METER_ADDRESS;
        overhead->of[enable] = true;
        if (call->index)
            overhead->of[address] = bits_low(data_value(call->index, bound->args));
        if (!is_counter)
            overhead->of[OVERHEAD_METER_TYPE] = stateful_call_type(call);
    }
}

Overhead overhead_for(const LogicalTable *logical, const BoundAction *bound) {
    const ActionCode *code = logical->actions->codes.at[bound->action];
    Overhead overhead = {0};
    overhead.of[OVERHEAD_ACTION] = code->code;
    overhead.of[OVERHEAD_IMMEDIATE] = bits_low(data_word(IMMEDIATE_BITS, code->immediates, bound->args));
    if (logical->match->next == NEXT_MAPPED || logical->match->next == NEXT_STORED) {
        const LogicalTableList successors = hit_successors(logical);
        overhead.of[OVERHEAD_NEXT] =
            (uint32_t)INDEX_OF(successors, logical->successors.at[bound->action]->on_hit);
    }
    if (logical->attached)
        add_pointers(&overhead, logical, bound);
    if (bound->member)
        overhead.of[OVERHEAD_ACTION_ADDRESS] = bound->group ? bound->group->address : bound->member->address;
    if (bound->group) {
        overhead.of[OVERHEAD_METER_ADDRESS] = bound->group->word;
        overhead.of[OVERHEAD_METER_ENABLE] = true;
    }
    return overhead;
}

Overhead overhead_as_stored(const MatchLayout *match, Overhead wanted) {
    Overhead stored = {0};
    FOR_EACH (const OverheadField *, field, match->overhead)
        stored.of[overhead_kind(field)] = wanted.of[overhead_kind(field)] & low_mask(field->width);
    return stored;
}
