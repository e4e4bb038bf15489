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

typedef struct {
    bool predicts; // the chip powers tables by where control enters their stage
    LogicalTableList tables;
    Draw *draws;
    uint64_t *worst; // by table: the draw of the worst path from there on, apart from what predictions have
                     // paid for
} Estimate;

// Adds up the tables that are powered because control enters the stage at this one.
static uint64_t predicted_draw(const Estimate *estimate, const LogicalTable *entry, bool marks) {
    uint64_t sum = 0;
    for (uint32_t id = entry->id; id < estimate->tables.len && estimate->tables.at[id]->stage == entry->stage;
         id++) {
        if (estimate->tables.at[id]->is_bare || !(entry->powers >> estimate->tables.at[id]->number & 1))
            continue;
        sum += estimate->draws[id].microwatts;
        estimate->draws[id].is_on_worst_path |= marks;
    }
    return sum;
}

static uint64_t draw_onwards(const Estimate *estimate, const LogicalTable *from, const LogicalTable *to) {
    return to ? estimate->worst[to->id] + (to->stage > from->stage ? predicted_draw(estimate, to, false) : 0)
              : 0;
}

static const LogicalTable *worst_successor(const Estimate *estimate, const LogicalTable *logical) {
    const LogicalTableList successors = logical_successors(logical);
    const LogicalTable *next = NULL;
    FOR_EACH (const LogicalTable *, successor, successors)
        if (successor->id > logical->id &&
            (!next || draw_onwards(estimate, logical, successor) > draw_onwards(estimate, logical, next)))
            next = successor;
    return next;
}

static void mark_worst_path(const Estimate *estimate, const LogicalTable *logical) {
    for (const LogicalTable *next; logical; logical = next) {
        estimate->draws[logical->id].is_on_worst_path = true;
        next = worst_successor(estimate, logical);
        if (next && next->stage > logical->stage)
            predicted_draw(estimate, next, true);
    }
}

Power power_of(const Chip *chip, const Placement *placement) {
    const LogicalTableList tables = placement->tables;
    Power power = {.draws = NEW_ARRAY(Draw, tables.len)};
    const Estimate estimate = {chip->stage->long_branch_tags, tables, power.draws,
                               NEW_ARRAY(uint64_t, tables.len)};
    for (uint32_t id = tables.len; id--;) {
        power.draws[id] = draw_of(chip->power, tables.at[id]);
        estimate.worst[id] =
            (estimate.predicts ? 0 : power.draws[id].microwatts) +
            draw_onwards(&estimate, tables.at[id], worst_successor(&estimate, tables.at[id]));
    }
    bool has_started[Gress_count] = {0};
    uint64_t total = 0;
    FOR_EACH (const LogicalTable *, logical, tables) {
        const bool starts = logical->always_runs || !has_started[logical->gress];
        const uint64_t own = (starts ? estimate.worst[logical->id] : 0) +
                             (logical->is_always_powered ? power.draws[logical->id].microwatts : 0);
        has_started[logical->gress] = true;
        power.draws[logical->id].is_on_worst_path |= logical->is_always_powered;
        power.microwatts[logical->gress] += own;
        total += own;
        if (starts)
            mark_worst_path(&estimate, logical);
    }
    power.milliwatts = (uint32_t)(total * chip->pipes / 1000);
    return power;
}

uint32_t power_budget(const Chip *chip, bool is_unchecked) {
    return chip->power->budget + (is_unchecked ? UNCHECKED_EXTRA_WATTS : 0);
}
