// The memories of externs, kept as sparse maps from index to entry, and the arithmetic of meters and filters.
// A meter is the two-rate three-colour marker of RFC 2698. A low-pass filter is a moving average with
// exponential decay, and WRED drops with a probability that rises linearly with that average.
#include "memory.h"

#include <math.h>

#include "pipefit/simulator.h"

#include "pipefit/number.h"

#define NANOSECOND 1e-9

Memory *memory_new(const ExternSpec *spec) {
    Memory *memory = MAKE(Memory, .spec = spec);
    const Setting *initial = setting_find(spec, "initial_value");
    if (!initial || !initial->values.len)
        return memory;
    const Bits first = initial->values.at[0];
    memory->initial.halves[0] = bits_low(first);
    memory->initial.halves[1] =
        initial->values.len > 1 ? bits_low(initial->values.at[1]) : bits_word(first, 1);
    return memory;
}

uint64_t memory_place(const ExternSpec *spec, uint64_t index) {
    const bool is_indexed = !spec->is_direct && spec->kind != EXTERN_ACTION_SELECTOR;
    return is_indexed ? index & low_mask(log2_up(spec->size)) : index;
}

Cell *memory_entry(Memory *memory, uint64_t place) {
    void **slot = map_slot(&memory->cells, &place, sizeof place);
    if (!*slot)
        *slot = CLONE(Cell, &memory->initial);
    return *slot;
}

Cell *memory_cell(Memory *memory, uint64_t index) {
    return memory_entry(memory, memory_place(memory->spec, index));
}

void memory_fill(Memory *memory, Cell cell) {
    memory->cells = (Map){0};
    memory->initial = cell;
}

static void add_leaves(TypeMemberList *leaves, const Type *type, const char *path) {
    if (type->kind != TYPE_STRUCT && type->kind != TYPE_HEADER) {
        const char *name = path ? path : "value";
        PUSH(*leaves, MAKE(TypeMember, .name = name, .type = (Type *)type));
        return;
    }
    FOR_EACH (const TypeMember *, member, type->members) {
        const char *name = path ? text_format("%s.%s", path, member->name) : member->name;
        add_leaves(leaves, member->type, name);
    }
}

TypeMemberList type_leaves(const Type *type) {
    TypeMemberList leaves = {0};
    if (type)
        add_leaves(&leaves, type, NULL);
    return leaves;
}

static double take_elapsed(Cell *cell, uint64_t now) {
    const uint64_t elapsed = now - cell->time;
    cell->time = now;
    return (double)elapsed;
}

static void refill(Bucket *bucket, double elapsed) {
    bucket->tokens = fmin(bucket->burst, bucket->tokens + bucket->rate * elapsed * NANOSECOND);
}

static bool spend(Bucket *bucket, uint32_t cost) {
    if (bucket->tokens < cost)
        return false;
    bucket->tokens -= cost;
    return true;
}

uint32_t meter_color(Cell *cell, uint64_t now, uint32_t cost, uint32_t given_color) {
    if (given_color == COLOR_RED)
        return COLOR_RED;
    if (!cell->is_set)
        return given_color == COLOR_GREEN ? COLOR_GREEN : COLOR_YELLOW;
    const double elapsed = take_elapsed(cell, now);
    refill(&cell->meter.committed, elapsed);
    refill(&cell->meter.peak, elapsed);
    if (!spend(&cell->meter.peak, cost))
        return COLOR_RED;
    return given_color == COLOR_GREEN && spend(&cell->meter.committed, cost) ? COLOR_GREEN : COLOR_YELLOW;
}

uint64_t filter_level(Cell *cell, uint64_t now, uint64_t sample) {
    FilterCell *filter = &cell->filter;
    const double value = (double)sample, elapsed = take_elapsed(cell, now);
    const double constant = !filter->sums && value > filter->level ? filter->gain : filter->decay;
    const double kept = constant > 0 ? exp(-elapsed / constant) : 0;
    const double weight = filter->sums ? 1 : 1 - kept;
    filter->level = fmin(filter->level * kept + value * weight, UINT32_MAX);
    return (uint64_t)ldexp(filter->level, -(int)filter->scale);
}

bool filter_drops(Cell *cell, uint64_t now, uint64_t sample, double random) {
    const FilterCell *filter = &cell->filter;
    const double level = (double)filter_level(cell, now, sample);
    if (!cell->is_set || level <= filter->least)
        return false;
    return level > filter->greatest ||
           random < filter->chance * (level - filter->least) / (filter->greatest - filter->least);
}
