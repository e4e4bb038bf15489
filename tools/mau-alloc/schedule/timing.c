// Finds each stage's dependency on the one before it, and from those the latency and the power.
//
// A stage has a match dependency, and waits for the whole of the stage before, if it matches on a container
// that has been written since the last such wait. Otherwise it has an action dependency, and overlaps that
// stage.
#include "pipefit/chip.h"
#include "pipefit/power.h"
#include "search.h"

static void add_reads(const Problem *problem, const Table *table, Set containers) {
    FOR_EACH (Access, access, problem->graph->links[table->id].accesses) {
        if (access.kind != ACCESS_MATCH)
            continue;
        const PieceList pieces = layout_pieces(problem->layout, access.bits);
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

static void add_activity(const Problem *problem, const LogicalTable *logical, Activity *activity) {
    static const char *const OPERATIONS[ExternKind_count] = {[EXTERN_METER] = "meter",
                                                             [EXTERN_LPF] = "filter",
                                                             [EXTERN_WRED] = "filter",
                                                             [EXTERN_REGISTER] = "register",
                                                             [EXTERN_ACTION_SELECTOR] = "selector",
                                                             [EXTERN_COUNTER] = "counter"};
    for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++)
        add_reads(problem, logical->gateway->conditions.at[i], activity->matched);
    if (!logical->table)
        return;
    add_reads(problem, logical->table, activity->matched);
    set_unite(activity->written, problem->nodes[logical->table->id]->containers);
    if (logical->match->tcam_count)
        activity->match_cycles = cycles_of(problem->chip, "ternary-match");
    const ExternList memories = table_memories(logical->table);
    FOR_EACH (const Extern *, memory, memories) {
        const char *operation =
            memory->setup && memory->setup->divides ? "division" : OPERATIONS[memory->spec->kind];
        if (operation)
            activity->extern_cycles = MAX(activity->extern_cycles, cycles_of(problem->chip, operation));
    }
}

// A mocha container reaches the crossbar only in a stage that waits for the one before it.
static bool has_mocha(Set containers) {
    FOR_EACH_MEMBER (container, containers)
        if (container_kind(container) == CONTAINER_MOCHA)
            return true;
    return false;
}

// `written` has the containers that the thread has written since its last match dependency.
static StageTiming *time_stage(const Problem *problem, const Placement *placement, uint32_t stage,
                               Gress gress, Set written, bool always_waits) {
    const ChipTiming *timing = problem->chip->timing;
    const uint32_t capacity = problem->layout->by_container.len;
    Activity activity = {set_new(capacity), set_new(capacity), 0, 0};
    FOR_EACH (const LogicalTable *, logical, placement->tables)
        if (logical->stage == stage && (logical->gress == GRESS_EGRESS) == (gress == GRESS_EGRESS))
            add_activity(problem, logical, &activity);
    const bool is_forced = stage && stage == timing->forced_match_stage;
    const bool waits = !stage || always_waits || is_forced || sets_meet(activity.matched, written) ||
                       has_mocha(activity.matched);
    if (waits)
        set_clear(written);
    set_unite(written, activity.written);
    uint32_t length = timing->stage + activity.match_cycles + activity.extern_cycles;
    if (is_forced)
        length += timing->forced_match_delay;
    if (waits)
        return MAKE(StageTiming, stage, gress, STAGE_MATCH, .cycles = length, .length = length);
    return MAKE(StageTiming, stage, gress, STAGE_ACTION, .cycles = timing->action_dependency,
                .length = length);
}

// The first `waiting` stages wait, whether or not their data needs it.
static void time_stages(const Problem *problem, Placement *placement, uint32_t waiting) {
    const Set written[] = {set_new(problem->layout->by_container.len),
                           set_new(problem->layout->by_container.len)};
    placement->timings.len = 0;
    for (uint32_t stage = 0; stage < MAX(placement->stage_count, 1); stage++)
        for (Gress gress = GRESS_INGRESS; gress <= GRESS_EGRESS; gress++)
            PUSH(placement->timings,
                 time_stage(problem, placement, stage, gress, written[gress], stage < waiting));
    if (problem->chip->stage->long_branch_tags)
        find_power_gating(placement);
    placement->milliwatts = power_of(problem->chip, placement).milliwatts;
}

// A stage that waits powers fewer tables, at the cost of latency.
void find_timing(const Problem *problem, Placement *placement, uint32_t watts) {
    uint32_t waiting = 1;
    do
        time_stages(problem, placement, waiting);
    while (placement->milliwatts > 1000 * watts && waiting++ < placement->stage_count);
}
