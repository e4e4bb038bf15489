// Estimates the power that the worst packet draws. It needs a placement with its timing. Each logical table
// draws by the memories that its lookup touches. Tables that are always powered count for every packet. For
// the others, a backward sweep finds the heaviest path through the tables' successors.
#include "pipefit/power.h"

#include "pipefit/branches.h"
#include "pipefit/chip.h"
#include "pipefit/number.h"

// An extern reads the map RAM of each of its SRAMs and of its spare one, to find the entry. A meter also has
// its colours. One that waits for the packet's end keeps the address in a RAM that draws about as much.
static void add_extern(Draw *draw, const AttachedMemory *memory, bool is_deferred) {
    const uint32_t more = is_deferred + (memory->unit->spec->kind == EXTERN_METER);
    draw->sram_reads++;
    draw->sram_writes++;
    draw->map_ram_reads += div_up(memory->entries, SRAM_WORDS * MAX(memory->per_word, 1)) + 1 + more;
    draw->map_ram_writes += 1 + more;
}

static void add_externs(Draw *draw, const AttachedLayout *attached) {
    bool is_deferred = false;
    FOR_EACH (const AttachedMemory *, memory, attached->memories)
        is_deferred |= memory->unit->spec->kind == EXTERN_METER || memory->unit->spec->counts_bytes;
    FOR_EACH (const AttachedMemory *, memory, attached->memories) {
        const ExternKind kind = memory->unit->spec->kind;
        add_extern(draw, memory, is_deferred && (kind == EXTERN_METER || kind == EXTERN_COUNTER));
    }
}

static Draw draw_of(const ChipPower *costs, const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    if (!match)
        return (Draw){0};
    const uint32_t timers = match->idle != NULL;
    Draw draw = {.sram_reads = timers, .sram_writes = timers, .tcam_searches = match->tcam_count};
    if (match->hashed)
        draw.sram_reads += match->hashed->ways.len * match->hashed->words.len;
    else if (match->tcam_count && match->overhead.len)
        draw.sram_reads++; // the ternary indirection
    if (logical->actions && logical->actions->table)
        draw.sram_reads += div_up(logical->actions->table->entry_bits, SRAM_WORD_BITS);
    if (logical->attached)
        add_externs(&draw, logical->attached);
    draw.microwatts = draw.sram_reads * costs->sram_read + draw.sram_writes * costs->sram_write +
                      draw.tcam_searches * costs->tcam_search +
                      (draw.map_ram_reads + draw.map_ram_writes) * costs->map_ram;
    return draw;
}

// An erratum: predictions go wrong in a stage whose two gresses differ in length, if the next stage waits for
// both. The last stage counts as waited for.
static bool mispredicts(const Placement *placement, uint32_t stage) {
    uint32_t lengths[Gress_count] = {0};
    FOR_EACH (const StageTiming *, timing, placement->timings) {
        if (timing->stage == stage + 1 && timing->dependency != STAGE_MATCH)
            return false;
        if (timing->stage == stage)
            lengths[timing->gress] = timing->length;
    }
    return lengths[GRESS_INGRESS] != lengths[GRESS_EGRESS];
}

// Only a stage that waits for the one before it knows in time which of its tables will run.
static bool is_always_powered(const Chip *chip, const Placement *placement, const LogicalTable *logical) {
    if (!chip->stage->long_branch_tags)
        return !stage_waits(placement, logical);
    return logical->is_always_powered || mispredicts(placement, logical->stage);
}

// The deparser lets only so many packets be under way, so a longer pipeline takes them at a lower rate.
static uint64_t at_packet_rate(const Chip *chip, const Placement *placement, Gress gress,
                               uint64_t microwatts) {
    const uint32_t round_trip = pipeline_latency(placement, gress) + chip->power->credit_delay;
    const uint32_t credits = chip->power->packet_credits;
    if (!credits || round_trip <= credits)
        return microwatts;
    return microwatts * credits / round_trip;
}

typedef struct {
    bool predicts; // the chip powers tables by where control enters their stage
    LogicalTableList tables;
    Draw *draws;
    // By table: the draw of the worst path from there on, without what predicted_draw counts for its stage.
    uint64_t *worst;
} Estimate;

// Adds up the tables that are powered because control enters the stage at this one.
static uint64_t predicted_draw(const Estimate *estimate, const LogicalTable *entry, bool marks) {
    uint64_t sum = 0;
    for (uint32_t id = entry->id; id < estimate->tables.len && estimate->tables.at[id]->stage == entry->stage;
         id++) {
        if (estimate->tables.at[id]->is_bare || estimate->draws[id].is_always_powered ||
            !(entry->powers >> estimate->tables.at[id]->number & 1))
            continue;
        sum += estimate->draws[id].microwatts;
        estimate->draws[id].is_on_worst_path |= marks;
    }
    return sum;
}

static uint64_t draw_onwards(const Estimate *estimate, const LogicalTable *from, const LogicalTable *to) {
    if (!to)
        return 0;
    if (to->stage <= from->stage)
        return estimate->worst[to->id];
    return estimate->worst[to->id] + predicted_draw(estimate, to, false);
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
        power.draws[id].is_always_powered = is_always_powered(chip, placement, tables.at[id]);
        estimate.worst[id] =
            draw_onwards(&estimate, tables.at[id], worst_successor(&estimate, tables.at[id]));
        if (!estimate.predicts && !power.draws[id].is_always_powered)
            estimate.worst[id] += power.draws[id].microwatts;
    }
    bool has_started[Gress_count] = {0};
    FOR_EACH (const LogicalTable *, logical, tables) {
        Draw *draw = &power.draws[logical->id];
        const bool starts = logical->always_runs || !has_started[logical->gress];
        has_started[logical->gress] = true;
        if (draw->is_always_powered) {
            draw->is_on_worst_path = true;
            power.microwatts[logical->gress] += draw->microwatts;
        }
        if (starts) {
            power.microwatts[logical->gress] += estimate.worst[logical->id];
            mark_worst_path(&estimate, logical);
        }
    }
    uint64_t total = 0;
    for (Gress gress = 0; gress < (Gress)Gress_count; gress++) {
        power.microwatts[gress] = at_packet_rate(chip, placement, gress, power.microwatts[gress]);
        total += power.microwatts[gress];
    }
    power.milliwatts = (uint32_t)(total * chip->pipes / 1000);
    return power;
}

uint32_t power_budget(const Chip *chip, bool is_unchecked) {
    return chip->power->budget + (is_unchecked ? UNCHECKED_EXTRA_WATTS : 0);
}

uint32_t pipeline_latency(const Placement *placement, Gress gress) {
    uint32_t cycles = 0;
    FOR_EACH (const StageTiming *, timing, placement->timings)
        if ((timing->gress == GRESS_EGRESS) == (gress == GRESS_EGRESS))
            cycles += timing->cycles;
    return cycles;
}
