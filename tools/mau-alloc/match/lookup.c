// A layout option at a given depth: how many entries it holds, what it costs, and its lookup's place in a
// stage.
#include "exact.h"

enum { LEAST_INDIRECTION_BITS = 4, IDLE_WORD_BITS = 8 };

uint32_t option_depth(const Option *option, uint32_t entries) {
    if (option->exact)
        return exact_depth(option->exact, entries);
    return option->kind == LOOKUP_TERNARY ? MAX(1, div_up(entries, TCAM_WORDS)) : 1;
}

static uint32_t srams_per_word(const Option *option, uint32_t depth) {
    return depth * MAX(1, div_up(option->exact->partitions, SRAM_WORDS));
}

// The places that there are for entries, and so for their direct externs.
static uint32_t option_capacity(const Option *option, uint32_t depth) {
    if (option->exact)
        return (uint32_t)MIN((uint64_t)srams_per_word(option, depth) * option->exact->per_word * SRAM_WORDS,
                             INT32_MAX);
    if (option->kind == LOOKUP_TERNARY)
        return depth * TCAM_WORDS;
    return option->kind == LOOKUP_HASH_ACTION ? depth << option->plan->key.bits : depth;
}

uint32_t option_usable(const Option *option, uint32_t depth) {
    return option->exact ? exact_usable(option->exact, depth) : option_capacity(option, depth);
}

PartDepths option_part_depths(const Option *option) {
    const ExactLayout *exact = option->exact;
    // The driver cannot follow an entry's direct externs from one of an ATCAM's parts to another.
    if (option->kind == LOOKUP_ATCAM && option->attached->has_direct)
        return (PartDepths){0, 0};
    if (option->kind == LOOKUP_TERNARY || option->kind == LOOKUP_ATCAM)
        return (PartDepths){1, 1};
    if (!exact || exact->is_direct_mapped)
        return (PartDepths){0, 0};
    const uint32_t ways = exact->ways ? exact->ways : CUCKOO_WAYS;
    return (PartDepths){exact->depth_step * ways, exact->depth_step};
}

static uint32_t indirection_srams(const Option *option, uint32_t depth) {
    const uint32_t bits = overhead_bits(option->overhead);
    if (option->kind != LOOKUP_TERNARY || !bits)
        return 0;
    const uint64_t entry_bits = MAX(LEAST_INDIRECTION_BITS, 1U << log2_up(bits));
    return div_up(option_capacity(option, depth) * entry_bits, SRAM_WORDS * SRAM_WORD_BITS);
}

static uint32_t idle_map_rams(const Option *option, uint32_t depth) {
    const uint32_t precision = option->plan->idle_precision;
    return precision ? div_up(option_capacity(option, depth), SRAM_WORDS * (IDLE_WORD_BITS / precision)) : 0;
}

ActionRequest option_actions(const Option *option, uint32_t depth) {
    return (ActionRequest){option->plan->actions,          option->format, option->kind, option->has_gateway,
                           option_capacity(option, depth), option->hashes};
}

MemoryCount option_memories(const Option *option, uint32_t depth) {
    const ActionRequest actions = option_actions(option, depth);
    const AttachedCost attached = attached_cost(option->attached, actions.entries);
    MemoryCount count = {.srams = indirection_srams(option, depth) + action_srams(&actions) + attached.srams,
                         .map_rams = attached.map_rams + idle_map_rams(option, depth)};
    if (option->exact)
        count.srams += srams_per_word(option, depth) * option->exact->width;
    if (option->kind == LOOKUP_TERNARY)
        count.tcams = depth * option->plan->ternary.width;
    return count;
}

bool option_needs_payload(const Option *option) {
    return option->has_gateway && (option->attached->has_direct || option->plan->idle_precision);
}

static Shortage add_use(Memory *memory, MemoryKind kind, uint32_t depth, MemoryUse **use) {
    *use = NEW(MemoryUse);
    return memory_add(memory, &(MemoryNeed){kind, depth, 1, .use = *use});
}

static Shortage add_key(Crossbar *crossbar, Memory *memory, const Option *option, uint32_t depth,
                        MatchLayout *match) {
    if (option->exact)
        return exact_add(crossbar, memory, option->exact, depth, match);
    if (option->kind == LOOKUP_HASH_ACTION) {
        match->key = key_pieces(&option->plan->key);
        return add_use(memory, MEMORY_RESULT_BUS, 0, &match->memory);
    }
    match->indirection = NEW(MemoryUse);
    const Shortage shortage = memory_add(
        memory, &(MemoryNeed){MEMORY_INDIRECTION, indirection_srams(option, depth), 1,
                              .use = match->indirection, .has_payload = option_needs_payload(option)});
    if (shortage || option->kind == LOOKUP_MISS)
        return shortage;
    return ternary_add(crossbar, memory, &option->plan->ternary, depth, match);
}

Shortage lookup_add(Crossbar *crossbar, Memory *memory, const Option *option, uint32_t depth,
                    const MatchLayout *sibling, MatchLayout *match) {
    match->kind = option->kind;
    match->overhead = option->overhead;
    match->next = option->next;
    match->idle_precision = option->plan->idle_precision;
    Shortage shortage;
    if (option->kind == LOOKUP_ATCAM)
        shortage = atcam_add(crossbar, memory, option->exact, depth, sibling, match);
    else
        shortage = add_key(crossbar, memory, option, depth, match);
    if (shortage || !match->idle_precision)
        return shortage;
    return add_use(memory, MEMORY_IDLE, idle_map_rams(option, depth), &match->idle);
}
