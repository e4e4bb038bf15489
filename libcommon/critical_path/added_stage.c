// Warns where cutting has cost a stage. It compares the critical path with the one that the pipe would have
// if the steps of each statement and action could share a stage. The optimiser often wins such a stage back,
// so both paths are those of a shortened copy of the pipe.
#include "rewrites.h"

// Whether the link joins two steps of what the user wrote as one action, or as one statement.
static bool is_from_cut(const Dependency *link) {
    const Pos a = link->before_pos, b = link->after_pos;
    return dependency_needs_stage(link) &&
           (link->after->continues ||
            (!link->after->api && a.line == b.line && a.column == b.column && text_equal(a.file, b.file)));
}

static uint32_t length_without_cuts(const Pipe *pipe, const DependencyGraph *graph) {
    uint32_t *not_before = NEW_ARRAY(uint32_t, pipe->tables.len);
    FOR_EACH (const Table *, table, graph->flow->order) {
        const TableLinks *links = &graph->links[table->id];
        if (links->partners.len > 1)
            not_before[table->id] = links->earliest;
        else
            not_before[table->id] = annotation_value(table->annotations, "stage", 0);
    }
    return estimate_under(graph, (StageModel){.not_before = not_before, .is_free = is_from_cut})->length;
}

static bool has_link_from_cut(const Pipe *pipe) {
    const DependencyGraph *graph = dependency_graph(pipe, (OrderingList){0});
    FOR_EACH (const Table *, table, graph->flow->order)
        FOR_EACH (const Dependency *, link, graph->links[table->id].predecessors)
            if (is_from_cut(link))
                return true;
    return false;
}

void warn_of_added_stage(Module *module) {
    if (diag_is_disabled("added-stage") || diag_error_count() || !has_link_from_cut(module->pipes.at[0]))
        return;
    const Pipe *pipe = shortened_copy(module);
    const DependencyGraph *graph = dependency_graph(pipe, (OrderingList){0});
    const uint32_t uncut = length_without_cuts(pipe, graph);
    if (uncut >= graph->length)
        return;
    const DependencyList path = critical_path(graph);
    FOR_EACH (const Dependency *, link, path) {
        if (!is_from_cut(link))
            continue;
        diag_warning(link->after_pos, "added-stage",
                     "this takes more than one step of the chip, so the critical path has %u "
                     "stages, not %u",
                     graph->length, uncut);
        return;
    }
}
