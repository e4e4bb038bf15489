// Takes one stage after another off the longest chains. Rewrites cost tables and containers, so those that
// end in no gain are taken back.
#include "shorten.h"

#include "pipefit/chip.h"
#include "pipefit/liveness.h"

// Each rewrite charts the whole pipe anew, so the work is counted in tables charted.
enum { WORK_BUDGET = 24000, MOST_REWRITES_FOR_A_STAGE = 48 };

static bool (*const REWRITES[])(const Chart *, const Dependency *) = {forward_link, retest_link, rename_link,
                                                                      sink_link,    hoist_link,  raise_link};

typedef struct {
    Chart chart;
    uint32_t threads; // a mask of those whose chains count
    int64_t budget;
} Shortener;

// The stages of the longest chain through the table; 0 if its thread does not count, or @stage holds it
// there.
static uint32_t length_through(const Shortener *shortener, const Table *table) {
    const TableLinks *links = &shortener->chart.graph->links[table->id];
    const bool is_held =
        links->earliest && annotation_value(table->annotations, "stage", 0) == links->earliest;
    if (is_held || !(shortener->threads >> table->gress & 1))
        return 0;
    return path_length_through(shortener->chart.graph, table);
}

static uint32_t length_of(const Shortener *shortener) {
    uint32_t length = 0;
    FOR_EACH (const Table *, table, shortener->chart.graph->flow->order)
        length = MAX(length, length_through(shortener, table));
    return length;
}

static void rechart(Shortener *shortener) {
    shortener->chart = chart_of(shortener->chart.chip, shortener->chart.pipe);
    shortener->budget -= shortener->chart.graph->flow->order.len;
}

static bool is_tight(const DependencyGraph *graph, const Dependency *link) {
    return dependency_ready(graph, link) == graph->links[link->after->id].earliest;
}

// The order of a register's parts is none of a field's doing.
static bool may_yield(const DependencyGraph *graph, const Dependency *link) {
    return is_tight(graph, link) && (link->field || !dependency_needs_stage(link));
}

static bool rewrite_at(const Chart *chart, Table *table) {
    if (split_clause(chart, table))
        return true;
    FOR_EACH (const Dependency *, link, chart->graph->links[table->id].predecessors)
        for (size_t i = 0; may_yield(chart->graph, link) && i < COUNT_OF(REWRITES); i++)
            if (REWRITES[i](chart, link))
                return true;
    return false;
}

static bool rewrite_once(const Shortener *shortener, uint32_t length) {
    FOR_EACH (Table *, table, shortener->chart.graph->flow->order)
        if (length_through(shortener, table) >= length && rewrite_at(&shortener->chart, table))
            return true;
    return false;
}

// Returns whether the longest chain has become shorter.
static bool gain_stage(Shortener *shortener) {
    const uint32_t length = length_of(shortener);
    bool is_swept = true;
    for (uint32_t count = 0; length > 1 && count < MOST_REWRITES_FOR_A_STAGE && shortener->budget > 0;
         count++) {
        const bool has_changed = rewrite_once(shortener, length);
        if (!has_changed && is_swept)
            return false;
        if (!has_changed)
            remove_dead_code(shortener->chart.pipe);
        is_swept = !has_changed;
        rechart(shortener);
        if (length_of(shortener) < length)
            return true;
    }
    return false;
}

// A shorter chain may need more of the hash path or of the logical tables than its stages have. With
// `for_slack`, one that needs no more is worth having.
static void shorten_while_it_pays(Shortener *shortener, bool for_slack) {
    Pipe *pipe = shortener->chart.pipe;
    const Snapshot *best = snapshot_of(pipe);
    uint32_t fewest = expected_stages(&shortener->chart);
    while (gain_stage(shortener)) {
        remove_dead_code(pipe);
        rechart(shortener);
        const uint32_t stages = expected_stages(&shortener->chart);
        if (stages > fewest)
            break;
        if (stages < fewest || for_slack)
            best = snapshot_of(pipe);
        fewest = stages;
    }
    snapshot_restore(pipe, best);
    rechart(shortener);
}

// Tables that crowd the stages push each other back, so that the shorter thread may well end last.
static bool is_crowded(const Chart *chart) {
    return 2 * chart->graph->flow->order.len > chart->graph->length * chart->chip->stage->logical_tables;
}

void shorten_critical_path(Module *module, Pipe *pipe) {
    Shortener shortener = {chart_of(module_chip(module), pipe), UINT32_MAX, WORK_BUDGET};
    shorten_while_it_pays(&shortener, length_of(&shortener) < shortener.chart.graph->length);
    for (uint32_t i = 0; i < pipe->threads.len && is_crowded(&shortener.chart); i++) {
        shortener.threads = 1U << pipe->threads.at[i]->gress;
        if (length_of(&shortener) < shortener.chart.graph->length)
            shorten_while_it_pays(&shortener, true);
    }
}

void relax_control(Module *module, Pipe *pipe) {
    Chart chart = chart_of(module_chip(module), pipe);
    const uint32_t stages = expected_stages(&chart);
    const TableList order = chart.graph->flow->order;
    // Inner branches come later in the order, and are freed first.
    for (uint32_t i = order.len; i--;)
        if (spread_flag(&chart, order.at[i], stages) || unlock_branch(&chart, order.at[i], stages))
            chart = chart_of(chart.chip, pipe);
}
