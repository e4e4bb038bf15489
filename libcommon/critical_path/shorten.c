// The critical-path optimiser: a greedy search with backtracking. It applies rewrites to the tables and links
// of the critical path until that is a stage shorter, and then starts again. Rewrites cost tables and
// containers, so it keeps a snapshot of the best pipe so far, and goes back to that at the end. The work is
// bounded, and the result means what the input does.
#include "rewrites.h"

#include "pipefit/chip.h"
#include "pipefit/liveness.h"

// After each rewrite the whole pipe is analysed again, so the work is counted in tables analysed.
enum { WORK_BUDGET = 24000, MOST_REWRITES_FOR_A_STAGE = 48, MOST_REWRITES_FOR_A_HINT = 6 };

static bool (*const REWRITES[])(const Analysis *, const Dependency *) = {
    forward_link, retest_link, rename_link,  sink_link,  hoist_link,
    fuse_link,    thread_link, exclude_link, invert_link};

typedef struct {
    Analysis analysis;
    uint32_t threads; // a mask of those whose paths count
    int64_t budget;
} Shortener;

// Whether the link sets the earliest stage of its second table.
static bool is_critical(const DependencyGraph *graph, const Dependency *link) {
    return dependency_ready(graph, link) == graph->links[link->after->id].earliest;
}

// Whether @stage holds the table where it is. Mere assignments can still leave it for the table before.
static bool is_held(const DependencyGraph *graph, const Table *table) {
    const TableLinks *links = &graph->links[table->id];
    if (!links->earliest || annotation_value(table->annotations, "stage", 0) != links->earliest)
        return false;
    FOR_EACH (const Dependency *, link, links->predecessors)
        if (link->kind == DEPEND_ACTION && is_critical(graph, link) && is_plain_clause(table) && links->tail)
            return false;
    return true;
}

// The stages of the longest path through the table; 0 if its thread does not count, or it is held.
static uint32_t length_through(const Shortener *shortener, const Table *table) {
    if (is_held(shortener->analysis.graph, table) || !(shortener->threads >> table->gress & 1))
        return 0;
    return path_length_through(shortener->analysis.graph, table);
}

static uint32_t length_of(const Shortener *shortener) {
    uint32_t length = 0;
    FOR_EACH (const Table *, table, shortener->analysis.graph->flow->order)
        length = MAX(length, length_through(shortener, table));
    return length;
}

static bool only_sets_temporaries(const Table *table) {
    if (!is_plain_clause(table))
        return false;
    FOR_EACH (const Stmt *, stmt, table->actions.at[0]->body)
        if (stmt->kind != STMT_ASSIGN || stmt->target->field->kind != FIELD_TEMPORARY)
            return false;
    return true;
}

// @stage is meant for what the program does, not for the steps that prepare it.
static void unpin_preparations(const Pipe *pipe) {
    FOR_EACH (Table *, table, pipe->tables)
        if (table->annotations.len == 1 && annotation_find(table->annotations, "stage") &&
            only_sets_temporaries(table))
            table->annotations = (AnnotationList){0};
}

static void reanalyse(Shortener *shortener) {
    unpin_preparations(shortener->analysis.pipe);
    shortener->analysis = analyse(shortener->analysis.chip, shortener->analysis.pipe);
    shortener->budget -= shortener->analysis.graph->flow->order.len;
}

// A link that costs a stage but names no field comes from an extern, and no rewrite can remove it.
static bool may_be_removed(const DependencyGraph *graph, const Dependency *link) {
    return is_critical(graph, link) && (link->field || !dependency_needs_stage(link));
}

static bool rewrite_link(const Analysis *analysis, const Dependency *link) {
    for (size_t i = 0; i < COUNT_OF(REWRITES); i++)
        if (REWRITES[i](analysis, link))
            return true;
    return false;
}

static bool rewrite_at(const Analysis *analysis, Table *table) {
    if (split_clause(analysis, table))
        return true;
    FOR_EACH (const Dependency *, link, analysis->graph->links[table->id].predecessors)
        if (may_be_removed(analysis->graph, link) && rewrite_link(analysis, link))
            return true;
    return false;
}

static bool rewrite_once(const Shortener *shortener, uint32_t length) {
    FOR_EACH (Table *, table, shortener->analysis.graph->flow->order)
        if (length_through(shortener, table) >= length && rewrite_at(&shortener->analysis, table))
            return true;
    return false;
}

// Returns whether the critical path has become shorter.
static bool gain_stage(Shortener *shortener) {
    const uint32_t length = length_of(shortener);
    bool is_swept = true;
    for (uint32_t count = 0; length > 1 && count < MOST_REWRITES_FOR_A_STAGE && shortener->budget > 0;
         count++) {
        const bool has_changed = rewrite_once(shortener, length);
        if (!has_changed && is_swept)
            return false;
        if (!has_changed)
            remove_dead_code(shortener->analysis.pipe);
        is_swept = !has_changed;
        reanalyse(shortener);
        if (length_of(shortener) < length)
            return true;
    }
    return false;
}

// A shorter path may need more of the hash path or of the logical tables than its stages have, so a rewrite
// is kept only if the expected stages fall. With `for_slack`, it is kept if they do not rise.
static void shorten_while_it_pays(Shortener *shortener, bool for_slack) {
    Pipe *pipe = shortener->analysis.pipe;
    const Snapshot *best = snapshot_of(pipe);
    uint32_t fewest = expected_stages(&shortener->analysis);
    while (gain_stage(shortener)) {
        remove_dead_code(pipe);
        reanalyse(shortener);
        const uint32_t stages = expected_stages(&shortener->analysis);
        if (stages > fewest)
            break;
        if (stages < fewest || for_slack)
            best = snapshot_of(pipe);
        fewest = stages;
    }
    snapshot_restore(pipe, best);
    reanalyse(shortener);
}

// Whether over half of the logical tables are needed. Tables then push each other back, so that the thread
// with the shorter path may well end last.
static bool is_crowded(const Analysis *analysis) {
    return 2 * analysis->graph->flow->order.len >
           analysis->graph->length * analysis->chip->stage->logical_tables;
}

// Splits the clauses that have partners, but for those in `spared`. Returns those that have changed.
static TableList split_partners(const Analysis *analysis, TableList spared) {
    TableList changed = {0};
    FOR_EACH (Table *, table, analysis->graph->flow->order)
        if (analysis->graph->links[table->id].partners.len > 1 && !CONTAINS(spared, table) &&
            split_from_calls(analysis, table))
            PUSH(changed, table);
    return changed;
}

// The length of the critical path after split_partners, which is then undone.
static uint32_t length_if_split(const Chip *chip, Pipe *pipe, TableList spared, TableList *changed) {
    const Snapshot *joined = snapshot_of(pipe);
    const Analysis analysis = analyse(chip, pipe);
    *changed = split_partners(&analysis, spared);
    const uint32_t length = changed->len ? analyse(chip, pipe).graph->length : analysis.graph->length;
    snapshot_restore(pipe, joined);
    return length;
}

// Clauses that call one register share a stage, so whatever else they hold ties their branches together, and
// may even close a cycle. It can take several splits to open that. So all are tried together, and then each
// is left out that is not needed.
void unjoin_calls(Module *module, Pipe *pipe) {
    const Chip *chip = module_chip(module);
    TableList spared = {0}, candidates, changed;
    const uint32_t shortest = length_if_split(chip, pipe, spared, &candidates);
    if (!candidates.len || shortest >= analyse(chip, pipe).graph->length)
        return;
    for (uint32_t i = 0; i < candidates.len && i * pipe->tables.len < WORK_BUDGET; i++) {
        PUSH(spared, candidates.at[i]);
        if (length_if_split(chip, pipe, spared, &changed) > shortest)
            spared.len--;
    }
    const Analysis analysis = analyse(chip, pipe);
    split_partners(&analysis, spared);
}

void shorten_critical_path(Module *module, Pipe *pipe) {
    Shortener shortener = {analyse(module_chip(module), pipe), UINT32_MAX, WORK_BUDGET};
    shorten_while_it_pays(&shortener, length_of(&shortener) < shortener.analysis.graph->length);
    for (uint32_t i = 0; i < pipe->threads.len && is_crowded(&shortener.analysis); i++) {
        shortener.threads = 1U << pipe->threads.at[i]->gress;
        if (length_of(&shortener) < shortener.analysis.graph->length)
            shorten_while_it_pays(&shortener, true);
    }
}

// Placement has found the table on the critical path, whatever the estimate says. Returns whether one of its
// links has been rewritten.
static bool rewrite_around(Shortener *shortener, const Table *table) {
    const Analysis *analysis = &shortener->analysis;
    const TableLinks *links = &analysis->graph->links[table->id];
    FOR_EACH (const Dependency *, link, links->successors)
        if (dependency_needs_stage(link) && may_be_removed(analysis->graph, link) &&
            rewrite_link(analysis, link))
            return true;
    FOR_EACH (const Dependency *, link, links->predecessors) {
        if (dependency_needs_stage(link) && may_be_removed(analysis->graph, link) &&
            rewrite_link(analysis, link))
            return true;
        Table *copy = save_tested_field(analysis, link);
        if (copy) {
            reanalyse(shortener);
            rewrite_at(analysis, copy);
            return true;
        }
    }
    return false;
}

void shorten_hinted_links(Module *module, Pipe *pipe) {
    if (!pipe->clause_limits)
        return;
    Shortener shortener = {analyse(module_chip(module), pipe), UINT32_MAX, WORK_BUDGET};
    const TableList tables = shortener.analysis.graph->flow->order;
    FOR_EACH (const Table *, table, tables) {
        if (!is_hinted(pipe, HINT_SHORTEN, table))
            continue;
        for (uint32_t count = 0; count < MOST_REWRITES_FOR_A_HINT && rewrite_around(&shortener, table);
             count++)
            reanalyse(&shortener);
    }
}

void relax_control(Module *module, Pipe *pipe) {
    Analysis analysis = analyse(module_chip(module), pipe);
    const uint32_t stages = expected_stages(&analysis);
    const TableList order = analysis.graph->flow->order;
    // Inner branches come later in the order, and are freed first.
    for (uint32_t i = order.len; i--;)
        if (privatise_flag(&analysis, order.at[i], stages) ||
            predicate_branch(&analysis, order.at[i], stages))
            analysis = analyse(analysis.chip, pipe);
}
