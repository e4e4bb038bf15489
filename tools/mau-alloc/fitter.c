// Plans each table once, for all stages and runs: its key, its actions and how many entries it needs. Its
// layouts depend also on whether it has a gateway and on its number of successors, and are cached by those.
#include "fitter.h"

#include "pipefit/chip.h"
#include "pipefit/partitions.h"
#include "pipefit/stmt.h"

enum { DEFAULT_IDLE_PRECISION = 3 };

typedef struct {
    bool has_gateway;
    uint32_t hit_successors;
    OptionList options;
    uint32_t sorted_for; // entries
} OptionCache;

struct FitterTable {
    TablePlan plan;
    LIST_OF(OptionCache) caches;
};

static void note_hit_test(Stmt *stmt, void *context) {
    Fitter *fitter = context;
    FOR_EACH (const Branch *, branch, stmt->branches)
        fitter->tables[stmt->table->id].plan.tests_hit |= branch->kind != BRANCH_ACTIONS;
}

static uint32_t idle_precision(const Table *table) {
    const uint32_t precision =
        annotation_value(table->annotations, "idletime_precision", DEFAULT_IDLE_PRECISION);
    return annotation_value(table->annotations, "idle_timeout", 0) ? precision : 0;
}

// Whether the driver keeps an entry for the default action, as it does if that needs a direct resource.
static bool default_may_take_entry(const TablePlan *plan) {
    bool may_take = plan->idle_precision;
    FOR_EACH (const Extern *, unit, plan->table->externs)
        may_take |= unit->spec->is_direct;
    for (uint32_t format = 0; format < plan->actions->formats.len; format++)
        may_take |= default_takes_entry(plan->actions, format);
    return may_take;
}

// No table needs more entries than it has constant ones, or than its key has values.
static uint32_t wanted_entries(const TablePlan *plan) {
    const Table *table = plan->table;
    const uint32_t listed = table_entry_count(table);
    const bool is_fixed = table->api ? table->api->has_const_entries : listed > 0;
    const uint32_t asked = is_fixed ? listed : MAX(listed, table->size);
    const uint32_t entries = MIN(MAX(1, asked), INT32_MAX);
    if (plan->key.partitions)
        return (uint32_t)MIN((uint64_t)partition_shape(table).entries * plan->key.partitions, INT32_MAX);
    if (plan->key.is_ternary && plan->key.bytes.len)
        return ternary_lines(&plan->key, entries) + (entries == listed && default_may_take_entry(plan));
    return (uint32_t)MIN(entries, (uint64_t)1 << MIN(plan->key.bits, 32));
}

static void check_annotations(Fitter *fitter, const Table *table) {
    if (annotation_value(table->annotations, "use_hash_action", 0) &&
        fitter_options(fitter, table, false, 1, 1).at[0]->kind != LOOKUP_HASH_ACTION)
        diag_warning(
            annotation_find(table->annotations, "use_hash_action")->pos, "ignore-prop",
            "@use_hash_action is ignored: table '%s' would need a short exact key, one action that is "
            "also its default, one memory to address, no other hash, and no test of whether it hit",
            table->name);
}

static void plan_table(Fitter *fitter, TablePlan *plan) {
    plan->key = match_key(plan->table, fitter->layout);
    if (plan->key.bytes.len) {
        plan->idle_precision = idle_precision(plan->table);
        if (plan->key.is_ternary)
            plan->ternary = ternary_layout(&plan->key);
    }
    plan->entries = wanted_entries(plan);
    check_annotations(fitter, plan->table);
}

Fitter *fitter_new(Module *module, Pipe *pipe) {
    const Chip *chip = module_chip(module);
    Fitter *fitter =
        MAKE(Fitter, chip, layout_of(pipe, chip), .tables = NEW_ARRAY(struct FitterTable, pipe->tables.len));
    const ActionPlan *const *actions = action_plans(module, pipe, fitter->layout);
    AttachedPlanner *attached = attached_planner_new(module, pipe, fitter->layout);
    FOR_EACH (const Thread *, thread, pipe->threads)
        stmts_visit(thread->control, note_hit_test, fitter);
    FOR_EACH (const Table *, table, pipe->tables) {
        TablePlan *plan = &fitter->tables[table->id].plan;
        plan->table = table;
        plan->actions = actions[table->id];
        plan->attached = attached;
        if (!table->condition)
            plan_table(fitter, plan);
    }
    return fitter;
}

typedef struct {
    const Option *option;
    uint64_t rank;
} Ranked;

static int compare_ranks(const void *a, const void *b) {
    return COMPARE(((const Ranked *)a)->rank, ((const Ranked *)b)->rank);
}

// Lower is better: the fewest SRAMs, then the narrowest match, which takes the fewest buses, then the fewest
// map RAMs, the least depth and the most immediates. A keyless table ranks behind a hash action if it runs on
// the miss path, which adds two cycles to its stage.
static uint64_t rank_of(const Option *option, uint32_t entries) {
    const uint32_t depth = option_depth(option, entries);
    const MemoryCount count = option_memories(option, depth);
    const uint64_t width = option->exact ? option->exact->width : option->kind == LOOKUP_MISS;
    const uint64_t data = option->plan->actions->formats.len - option->format;
    return (uint64_t)count.srams << 36 | width << 32 | (uint64_t)MIN(count.map_rams, UINT8_MAX) << 24 |
           (uint64_t)MIN(depth, UINT8_MAX) << 16 | data << 12;
}

static void sort_options(OptionCache *cache, uint32_t entries) {
    LIST_OF(Ranked) ranks = {0};
    FOR_EACH (const Option *, option, cache->options)
        PUSH(ranks, (Ranked){option, rank_of(option, entries) | option_index});
    SORT(ranks, compare_ranks);
    FOR_EACH (Ranked, ranked, ranks)
        cache->options.at[ranked_index] = ranked.option;
    cache->sorted_for = entries;
}

OptionList fitter_options(Fitter *fitter, const Table *table, bool has_gateway, uint32_t hit_successors,
                          uint32_t entries) {
    struct FitterTable *known = &fitter->tables[table->id];
    uint32_t index = 0;
    hit_successors = MAX(hit_successors, 1);
    while (index < known->caches.len && (known->caches.at[index].has_gateway != has_gateway ||
                                         known->caches.at[index].hit_successors != hit_successors))
        index++;
    if (index == known->caches.len) {
        const ArenaPool pool = arena_use(LASTING_POOL);
        PUSH(known->caches, (OptionCache){has_gateway, hit_successors,
                                          table_options(&known->plan, has_gateway, hit_successors), 0});
        arena_use(pool);
    }
    OptionCache *cache = &known->caches.at[index];
    if (cache->sorted_for != entries)
        sort_options(cache, entries);
    return cache->options;
}

const ActionPlan *fitter_actions(const Fitter *fitter, const Table *table) {
    return fitter->tables[table->id].plan.actions;
}

Demand table_demand(Fitter *fitter, const Table *table) {
    if (table->condition)
        return (Demand){0};
    const uint32_t entries = fitter->tables[table->id].plan.entries;
    const OptionList options = fitter_options(fitter, table, false, 1, entries);
    const MemoryCount least = option_memories(options.at[0], option_depth(options.at[0], entries));
    Demand demand = {entries,
                     least.srams,
                     least.tcams,
                     least.map_rams,
                     .can_take_gateway = true,
                     .suits_always_run = suits_always_run(fitter_actions(fitter, table))};
    FOR_EACH (const Option *, option, options) {
        demand.can_split |= option_part_depths(option).step && option->attached->can_split;
        demand.splits_in_stage |= option->kind == LOOKUP_ATCAM && !option->attached->needs_own_stage;
        demand.has_one_bypass |= option->kind == LOOKUP_HASH_ACTION;
        demand.map_rams =
            MIN(demand.map_rams, option_memories(option, option_depth(option, entries)).map_rams);
    }
    return demand;
}
