// How long each stage waits for the one before it, and how much power the worst packet takes.
#include "pipefit/chip.h"
#include "search.h"

static void add_reads(const Forest *forest, const Table *table, Set containers) {
    FOR_EACH (Access, access, forest->graph->links[table->id].accesses) {
        const PieceList pieces =
            access.kind == ACCESS_MATCH ? layout_pieces(forest->layout, access.bits) : (PieceList){0};
        FOR_EACH (Piece, piece, pieces)
            set_add(containers, piece.container);
    }
}

static uint32_t cycles_of(const Chip *chip, const char *operation) {
    const ChipItinerary *itinerary = chip_itinerary(chip, operation);
    return itinerary ? itinerary->cycles : 0;
}

// What one thread does in one stage.
typedef struct {
    Set matched, written;
    uint32_t match_cycles, extern_cycles;
} Activity;

static void add_activity(const Forest *forest, const LogicalTable *logical, Activity *activity) {
    static const char *const OPERATIONS[ExternKind_count] = {[EXTERN_METER] = "meter",
                                                             [EXTERN_LPF] = "filter",
                                                             [EXTERN_WRED] = "filter",
                                                             [EXTERN_REGISTER] = "register",
                                                             [EXTERN_ACTION_SELECTOR] = "selector",
                                                             [EXTERN_COUNTER] = "counter"};
    for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++)
        add_reads(forest, logical->gateway->conditions.at[i], activity->matched);
    if (!logical->table)
        return;
    add_reads(forest, logical->table, activity->matched);
    set_unite(activity->written, forest->nodes[logical->table->id]->containers);
    if (logical->match->tcam_count)
        activity->match_cycles = cycles_of(forest->chip, "ternary-match");
    const ExternList memories = table_memories(logical->table);
    FOR_EACH (const Extern *, memory, memories)
        if (OPERATIONS[memory->spec->kind])
            activity->extern_cycles =
                MAX(activity->extern_cycles, cycles_of(forest->chip, OPERATIONS[memory->spec->kind]));
}

static StageTiming *time_stage(const Forest *forest, const Placement *placement, uint32_t stage, Gress gress,
                               Set written) {
    const ChipTiming *timing = forest->chip->timing;
    const uint32_t capacity = forest->layout->by_container.len;
    Activity activity = {set_new(capacity), set_new(capacity), 0, 0};
    FOR_EACH (const LogicalTable *, logical, placement->tables)
        if (logical->stage == stage && (logical->gress == GRESS_EGRESS) == (gress == GRESS_EGRESS))
            add_activity(forest, logical, &activity);
    const bool is_forced = stage && stage == timing->forced_match_stage;
    const bool waits = !stage || is_forced || sets_meet(activity.matched, written);
    if (waits)
        set_clear(written);
    set_unite(written, activity.written);
    const uint32_t length = timing->stage + activity.match_cycles + activity.extern_cycles +
                            (is_forced ? timing->forced_match_delay : 0);
    return MAKE(StageTiming, stage, gress, waits ? STAGE_MATCH : STAGE_ACTION,
                waits ? length : timing->action_dependency);
}

static uint32_t microwatts_of(const Chip *chip, const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    const uint32_t externs = logical->attached ? logical->attached->memories.len : 0;
    uint32_t reads = match->hashed ? match->hashed->ways.len * match->hashed->words.len
                                   : match->tcam_count && match->overhead.len;
    if (logical->actions && logical->actions->table)
        reads += div_up(logical->actions->table->entry_bits, 128);
    return (reads + externs) * chip->power->sram_read +
           externs * (chip->power->sram_write + 2 * chip->power->map_ram) +
           match->tcam_count * chip->power->tcam_search;
}

static uint64_t worst_after(const uint64_t *worst, const LogicalTable *next, uint64_t known) {
    return next ? MAX(known, worst[next->id]) : known;
}

static uint32_t worst_milliwatts(const Chip *chip, const Placement *placement) {
    uint64_t *worst = NEW_ARRAY(uint64_t, placement->tables.len), threads[Gress_count] = {0};
    for (uint32_t i = placement->tables.len; i--;) {
        const LogicalTable *logical = placement->tables.at[i];
        uint64_t rest = worst_after(worst, logical->next_part, 0);
        FOR_EACH (const Successor *, successor, logical->successors)
            rest = worst_after(worst, successor->on_miss, worst_after(worst, successor->on_hit, rest));
        for (uint32_t row = 0; logical->gateway && row <= logical->gateway->rows.len; row++)
            rest = worst_after(
                worst,
                (row < logical->gateway->rows.len ? logical->gateway->rows.at[row] : logical->gateway->miss)
                    ->next,
                rest);
        threads[logical->gress] = worst[i] = rest + microwatts_of(chip, logical);
    }
    return (uint32_t)((threads[GRESS_INGRESS] + threads[GRESS_EGRESS] + threads[GRESS_GHOST]) * chip->pipes /
                      1000);
}

void find_timing(const Forest *forest, Placement *placement) {
    const Set written[] = {set_new(forest->layout->by_container.len),
                           set_new(forest->layout->by_container.len)};
    for (uint32_t stage = 0; stage < MAX(placement->stage_count, 1); stage++)
        for (Gress gress = GRESS_INGRESS; gress <= GRESS_EGRESS; gress++)
            PUSH(placement->timings, time_stage(forest, placement, stage, gress, written[gress]));
    placement->milliwatts = worst_milliwatts(forest->chip, placement);
}
