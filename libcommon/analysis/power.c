// The power that the worst packet draws.
#include "pipefit/power.h"

#include "pipefit/branches.h"
#include "pipefit/number.h"

enum { WORD_BITS = 128, UNCHECKED_EXTRA_WATTS = 10 };

static Draw draw_of(const ChipPower *costs, const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    if (!match)
        return (Draw){0};
    const uint32_t externs = logical->attached ? logical->attached->memories.len : 0;
    Draw draw = {externs, externs, match->tcam_count, .map_rams = externs};
    draw.sram_reads += match->hashed ? match->hashed->ways.len * match->hashed->words.len
                                     : match->tcam_count && match->overhead.len;
    if (logical->actions && logical->actions->table)
        draw.sram_reads += div_up(logical->actions->table->entry_bits, WORD_BITS);
    draw.microwatts = draw.sram_reads * costs->sram_read + draw.sram_writes * costs->sram_write +
                      draw.tcam_searches * costs->tcam_search + 2 * draw.map_rams * costs->map_ram;
    return draw;
}

// `worst` holds, for each later table, the draw of the worst path that starts there.
static const LogicalTable *worst_successor(const uint64_t *worst, const LogicalTable *logical) {
    const LogicalTableList successors = logical_successors(logical);
    const LogicalTable *next = NULL;
    FOR_EACH (const LogicalTable *, successor, successors)
        next = !next || worst[successor->id] > worst[next->id] ? successor : next;
    return next;
}

// A chip with long branches powers tables by prediction, and is told to power them all.
static Power power_of_all(const Chip *chip, const Placement *placement) {
    Power power = {.draws = NEW_ARRAY(Draw, placement->tables.len)};
    uint64_t total = 0;
    FOR_EACH (const LogicalTable *, logical, placement->tables) {
        Draw *draw = &power.draws[logical->id];
        *draw = draw_of(chip->power, logical);
        draw->is_on_worst_path = true;
        power.microwatts[logical->gress] += draw->microwatts;
        total += draw->microwatts;
    }
    power.milliwatts = (uint32_t)(total * chip->pipes / 1000);
    return power;
}

Power power_of(const Chip *chip, const Placement *placement) {
    if (chip->stage->long_branch_tags)
        return power_of_all(chip, placement);
    Power power = {.draws = NEW_ARRAY(Draw, placement->tables.len)};
    uint64_t *worst = NEW_ARRAY(uint64_t, placement->tables.len), total = 0;
    const LogicalTable *starts[Gress_count] = {0};
    for (uint32_t id = placement->tables.len; id--;) {
        const LogicalTable *logical = placement->tables.at[id], *next = worst_successor(worst, logical);
        power.draws[id] = draw_of(chip->power, logical);
        worst[id] = power.draws[id].microwatts + (next ? worst[next->id] : 0);
        starts[logical->gress] = logical;
    }
    for (uint32_t gress = 0; gress < Gress_count; gress++) {
        const LogicalTable *logical = starts[gress];
        total += power.microwatts[gress] = logical ? worst[logical->id] : 0;
        for (; logical && !power.draws[logical->id].is_on_worst_path;
             logical = worst_successor(worst, logical))
            power.draws[logical->id].is_on_worst_path = true;
    }
    power.milliwatts = (uint32_t)(total * chip->pipes / 1000);
    return power;
}

uint32_t power_budget(const Chip *chip, bool is_unchecked) {
    return chip->power->budget + (is_unchecked ? UNCHECKED_EXTRA_WATTS : 0);
}
