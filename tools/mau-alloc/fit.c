// Adds a table to a stage, by first fit over its layouts.
//
// The layouts come in order of the memories that they take, and the first few that pass a quick count are
// tried in full. If none fits and the table may be split, a binary search over the depth finds the largest
// part that does.
#include "fitter.h"
#include "pipefit/stateful.h"

enum { WHOLE_TRIES = 6, PART_TRIES = 3 };

struct Stage {
    Fitter *fitter;
    Crossbar crossbar;
    Memory memory;
    ActionStage actions;
    AttachedStage attached;
    uint32_t count;
    LogicalTable *tables[MAX_LOGICAL_TABLES];
};

// A stage as it would be with one more table.
typedef struct {
    Stage stage;
    MatchLayout *match;
    ActionLayout *actions;
    AttachedLayout *attached;
    uint32_t entries;
} Trial;

// The spare stages of an earlier run lie in a pool that has been released, so a new run drops them.
Stage *stage_new(Fitter *fitter, uint32_t number) {
    if (!number)
        fitter->spare_stages = (StageList){0};
    return MAKE(Stage, .fitter = fitter, .crossbar = empty_crossbar(fitter->chip),
                .actions = empty_action_stage(fitter->chip));
}

void stage_discard(Stage *stage) {
    PUSH(stage->fitter->spare_stages, stage);
}

static const MatchLayout *earlier_part(const Stage *stage, const Table *table) {
    for (uint32_t i = 0; i < stage->count; i++)
        if (stage->tables[i]->table == table)
            return stage->tables[i]->match;
    return NULL;
}

static Shortage add_table(Trial *trial, const LogicalTable *logical, const Option *option, uint32_t depth) {
    Stage *stage = &trial->stage;
    const ActionRequest request = option_actions(option, depth);
    Shortage shortage = lookup_add(&stage->crossbar, &stage->memory, option, depth,
                                   earlier_part(stage, logical->table), trial->match);
    if (shortage || (shortage = attached_add(&stage->attached, &stage->crossbar, &stage->memory,
                                             option->attached, request.entries, logical, &trial->attached)))
        return shortage;
    return action_add(&stage->actions, &stage->crossbar, &stage->memory, &request, &trial->actions);
}

// `option` is NULL for a gateway alone.
static Shortage attempt(const Stage *before, const Offer *offer, const Option *option, uint32_t depth,
                        Trial *trial) {
    const LogicalTable *logical = offer->logical;
    Stage *stage = &trial->stage;
    *trial = (Trial){*before, .match = NEW(MatchLayout)};
    Shortage shortage = NULL;
    if (option) {
        trial->entries = MIN(option_usable(option, depth), offer->entries);
        shortage = add_table(trial, logical, option, depth);
    }
    const bool needs_gateway = logical->gateway || trial->match->kind == LOOKUP_HASH_ACTION ||
                               (option && stateful_gateway_takes_name(logical->table));
    if (!shortage && needs_gateway)
        shortage = gateway_add(&stage->crossbar, &stage->memory, stage->fitter->layout, logical->gateway,
                               trial->match);
    if (!shortage)
        shortage = memory_check(&stage->memory, stage->fitter->chip);
    return shortage;
}

// A quick test by counts alone. It leaves out the memories that the table may share with one already in the
// stage.
static Shortage lack_of_room(const Stage *stage, const Option *option, uint32_t depth) {
    const MemoryCount room = memory_room(&stage->memory, stage->fitter->chip);
    const MemoryCount all = option_memories(option, depth), shared = option_memories(option, 0);
    if (all.tcams > room.tcams)
        return "TCAM";
    if (all.srams - shared.srams > room.srams)
        return "SRAM";
    return all.map_rams - shared.map_rams > room.map_rams ? "map RAM" : NULL;
}

// Only a lookup that can miss can be one of several parts.
static bool suits(const Option *option, const Offer *offer) {
    return !offer->logical->part || option_part_depths(option).step;
}

// Returns what the first layout lacked, if none fits.
static Shortage fit_whole(const Stage *stage, const Offer *offer, OptionList options, Trial *trial) {
    Shortage first = NULL;
    uint32_t tries = 0;
    FOR_EACH (const Option *, option, options) {
        if (!suits(option, offer))
            continue;
        const uint32_t depth = option_depth(option, offer->entries);
        Shortage shortage = lack_of_room(stage, option, depth);
        if (!shortage && tries++ == WHOLE_TRIES)
            break;
        if (!shortage && !(shortage = attempt(stage, offer, option, depth, trial)))
            return NULL;
        if (!first)
            first = shortage;
    }
    return first;
}

// Finds the deepest part of this layout that fits. `low` and `high` count steps of depth.
static Shortage fit_deepest(const Stage *stage, const Offer *offer, const Option *option, Trial *best) {
    const PartDepths depths = option_part_depths(option);
    uint32_t low = depths.least / depths.step;
    uint32_t high = MIN(option_depth(option, offer->entries) - 1, MAX_STAGE_SRAMS) / depths.step;
    Shortage shortage = "SRAM";
    while (high >= low && (shortage = lack_of_room(stage, option, high * depths.step)))
        high--;
    if (high < low)
        return shortage;
    shortage = attempt(stage, offer, option, high * depths.step, best);
    if (!shortage || high == low)
        return shortage;
    shortage = attempt(stage, offer, option, low * depths.step, best);
    if (shortage)
        return shortage;
    while (high - low > 1) {
        Trial trial;
        const uint32_t middle = (low + high) / 2;
        if (attempt(stage, offer, option, middle * depths.step, &trial)) {
            high = middle;
        } else {
            low = middle;
            *best = trial;
        }
    }
    return NULL;
}

static bool fit_part(const Stage *stage, const Offer *offer, OptionList options, Trial *best) {
    uint32_t tries = 0, most = 0;
    FOR_EACH (const Option *, option, options) {
        Trial trial;
        const PartDepths depths = option_part_depths(option);
        if (!depths.step || !option->attached->can_split || lack_of_room(stage, option, depths.least))
            continue;
        if (!fit_deepest(stage, offer, option, &trial) && trial.entries > most) {
            *best = trial;
            most = trial.entries;
        }
        if (++tries == PART_TRIES || (most && offer->preference == PREFER_FEWEST_MEMORIES))
            break;
    }
    return most;
}

static Shortage fit(const Stage *stage, const Offer *offer, Trial *trial) {
    const LogicalTable *logical = offer->logical;
    if (!logical->table)
        return attempt(stage, offer, NULL, 0, trial);
    const OptionList options = fitter_options(stage->fitter, logical->table, logical->gateway,
                                              offer->hit_successors, MAX(1, offer->entries));
    const Shortage shortage = fit_whole(stage, offer, options, trial);
    if (shortage && offer->may_split && fit_part(stage, offer, options, trial))
        return NULL;
    return shortage;
}

static Shortage fit_always_run(const Stage *stage, const Table *table, Trial *trial) {
    *trial = (Trial){*stage, MAKE(MatchLayout, .kind = LOOKUP_MISS), .entries = 1};
    return always_run_add(&trial->stage.actions, fitter_actions(stage->fitter, table), &trial->actions);
}

Shortage stage_add(const Stage *stage, const Offer *offer, Stage **result) {
    Trial trial;
    LogicalTable *logical = offer->logical;
    if (!logical->is_bare && stage->count == stage->fitter->chip->stage->logical_tables)
        return "logical tables";
    const Shortage shortage =
        logical->is_bare ? fit_always_run(stage, logical->table, &trial) : fit(stage, offer, &trial);
    if (shortage)
        return shortage;
    const MemoryCount before = stage->memory.used, after = trial.stage.memory.used;
    trial.match->sram_count = after.srams - before.srams;
    trial.match->tcam_count = after.tcams - before.tcams;
    trial.match->map_ram_count = after.map_rams - before.map_rams;
    logical->entries = trial.entries;
    logical->match = trial.match;
    logical->actions = trial.actions;
    logical->attached = trial.attached;
    Fitter *fitter = stage->fitter;
    if (!logical->is_bare)
        trial.stage.tables[trial.stage.count++] = logical;
    *result = fitter->spare_stages.len ? fitter->spare_stages.at[--fitter->spare_stages.len] : NEW(Stage);
    **result = trial.stage;
    return NULL;
}

void stage_finish(Stage *stage) {
    memory_finish(&stage->memory, stage->fitter->chip);
    for (uint32_t i = 0; i < stage->count; i++) {
        LogicalTable *logical = stage->tables[i];
        const MatchLayout *match = logical->match;
        if (match->crossbar)
            crossbar_finish(&stage->crossbar, match->crossbar);
        if (match->proxy)
            crossbar_finish(&stage->crossbar, match->proxy);
        if (match->gateway && match->gateway->crossbar)
            crossbar_finish(&stage->crossbar, match->gateway->crossbar);
        action_finish(&stage->crossbar, logical);
        attached_finish(&stage->crossbar, logical);
    }
}
