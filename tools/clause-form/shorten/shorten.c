// Takes one stage after another off the longest chains. Rewrites cost tables and containers, so those that
// end in no gain are taken back.
#include "shorten.h"

#include "pipefit/liveness.h"

// Each rewrite charts the whole pipe anew, so the work is counted in tables charted.
enum { WORK_BUDGET = 24000, MOST_REWRITES_FOR_A_STAGE = 48 };

static bool (*const REWRITES[])(const Chart *, const Dependency *) = {forward_link, retest_link, rename_link,
                                                                      sink_link,    hoist_link,  raise_link};

static bool is_critical(const DependencyGraph *graph, const Table *table) {
    const TableLinks *links = &graph->links[table->id];
    return links->earliest + links->extra + links->tail + 1 >= graph->length;
}

static bool is_tight(const DependencyGraph *graph, const Dependency *link) {
    return dependency_ready(graph, link) == graph->links[link->after->id].earliest;
}

static bool rewrite_at(const Chart *chart, Table *table) {
    if (split_clause(chart, table))
        return true;
    FOR_EACH (const Dependency *, link, chart->graph->links[table->id].predecessors)
        for (size_t i = 0; is_tight(chart->graph, link) && i < COUNT_OF(REWRITES); i++)
            if (REWRITES[i](chart, link))
                return true;
    return false;
}

static bool rewrite_once(const Chart *chart) {
    FOR_EACH (Table *, table, chart->graph->flow->order)
        if (is_critical(chart->graph, table) && rewrite_at(chart, table))
            return true;
    return false;
}

// Returns whether the longest chain is now shorter than `length`.
static bool gain_stage(Chart *chart, uint32_t length, int64_t *budget) {
    bool is_swept = true;
    for (uint32_t count = 0; count<MOST_REWRITES_FOR_A_STAGE && * budget> 0; count++) {
        const bool has_changed = rewrite_once(chart);
        if (!has_changed && is_swept)
            return false;
        if (!has_changed)
            remove_dead_code(chart->pipe);
        is_swept = !has_changed;
        *chart = chart_of(chart->chip, chart->pipe);
        *budget -= chart->graph->flow->order.len;
        if (chart->graph->length < length)
            return true;
    }
    return false;
}

// A shorter chain may need more of the hash path or of the logical tables than its stages have.
static void shorten_while_it_pays(Chart *chart) {
    const Snapshot *best = snapshot_of(chart->pipe);
    uint32_t fewest = expected_stages(chart);
    int64_t budget = WORK_BUDGET;
    while (chart->graph->length > 1 && gain_stage(chart, chart->graph->length, &budget)) {
        remove_dead_code(chart->pipe);
        *chart = chart_of(chart->chip, chart->pipe);
        const uint32_t stages = expected_stages(chart);
        if (stages > fewest)
            break;
        if (stages < fewest)
            best = snapshot_of(chart->pipe);
        fewest = stages;
    }
    snapshot_restore(chart->pipe, best);
    *chart = chart_of(chart->chip, chart->pipe);
}

// Inner branches come later in the order, and are freed first.
static void loosen_control(Chart *chart) {
    const uint32_t stages = expected_stages(chart);
    const TableList order = chart->graph->flow->order;
    for (uint32_t i = order.len; i--;) {

        if (spread_flag(chart, order.at[i], stages) || unlock_branch(chart, order.at[i], stages))
            *chart = chart_of(chart->chip, chart->pipe);
    }
}

void shorten_chains(const Chip *chip, Pipe *pipe) {
    Chart chart = chart_of(chip, pipe);
    shorten_while_it_pays(&chart);
    loosen_control(&chart);
}
