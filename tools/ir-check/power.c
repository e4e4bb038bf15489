// Checks the power of the worst packet. That is a longest path through the next tables, weighted by the
// memories that each lookup reads and writes.
#include "pipefit/chip.h"
#include "stages.h"

static uint32_t memories_in(const MemoryUse *use) {
    uint32_t count = 0;
    for (uint32_t i = 0; use && i < use->rows.len; i++)
        count += use->rows.at[i]->columns.len;
    return count;
}

// In microwatts. It leaves out the small RAMs for colours and for deferred addresses.
static uint64_t lookup_draw(const ChipPower *costs, const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    const ActionTable *data = logical->actions ? logical->actions->table : NULL;
    uint64_t reads = memories_in(match->indirection) > 0;
    if (data)
        reads += div_up(data->entry_bits, SRAM_WORD_BITS);
    uint64_t updates = match->idle != NULL, map_rams = 0;
    if (match->hashed)
        reads += (uint64_t)match->hashed->ways.len * match->hashed->words.len;
    for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++) {
        updates++;
        map_rams += memories_in(logical->attached->memories.at[i]->memory);
    }
    const uint64_t tcams = match->kind == LOOKUP_TERNARY ? memories_in(match->memory) : 0;
    return (reads + updates) * costs->sram_read + updates * costs->sram_write + tcams * costs->tcam_search +
           map_rams * costs->map_ram;
}

// A table draws power for every packet unless its stage waits for the one before. Otherwise it does so at
// least when it runs.
static uint64_t thread_draw(const Checker *checker, Gress gress) {
    const Placement *placement = checker->pipe->placement;
    uint64_t *onwards = NEW_ARRAY(uint64_t, placement->tables.len), total = 0, from_first = 0;
    for (uint32_t id = placement->tables.len; id--;) {
        const LogicalTable *logical = placement->tables.at[id];
        if (logical->gress != gress)
            continue;
        const LogicalTableList successors = tables_after(logical);
        FOR_EACH (const LogicalTable *, next, successors)
            onwards[id] = MAX(onwards[id], onwards[next->id]);
        const bool is_always_on = logical->is_always_powered || !waits_for_match(placement, logical);
        const uint64_t draw = lookup_draw(checker->chip->power, logical);
        if (is_always_on)
            total += draw;
        else
            onwards[id] += draw;
        if (logical->always_runs)
            total += onwards[id];
        from_first = logical->always_runs ? 0 : onwards[id];
    }
    return total + from_first;
}

// A pipeline that is longer than the deparser has credits for takes packets at a lower rate.
static uint64_t throttled(const Checker *checker, Gress gress, uint64_t microwatts) {
    const ChipPower *power = checker->chip->power;
    if (!power->packet_credits)
        return microwatts;
    const Gress timed_as = gress == GRESS_GHOST ? GRESS_INGRESS : gress;
    uint64_t cycles = power->credit_delay;
    FOR_EACH (const StageTiming *, timing, checker->pipe->placement->timings)
        if (timing->gress == timed_as)
            cycles += timing->cycles;
    return microwatts * power->packet_credits / MAX(cycles, power->packet_credits);
}

void check_power(Checker *checker) {
    const bool is_unchecked = pipe_has_flag(checker->pipe, "--disable-power-check");
    const uint32_t budget = checker->chip->power->budget + (is_unchecked ? UNCHECKED_EXTRA_WATTS : 0);
    uint64_t microwatts = 0;
    for (Gress gress = 0; gress < (Gress)Gress_count; gress++)
        microwatts += checker->chip->pipes * throttled(checker, gress, thread_draw(checker, gress));
    if (microwatts / 1000 > 1000 * (uint64_t)budget)
        breach(checker, (Pos){0}, "power", "pipe %s draws at least %.1f W, and the budget is %u W",
               checker->pipe->name, (double)microwatts / 1e6, budget);
}
