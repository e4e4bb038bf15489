// Tells the user about a run: why it does not fit the chip, or why one table landed in its stage.
#include "search.h"

#include "pipefit/describe.h"

void note_deferral(Run *run, const Node *node, const char *format, ...) {
    if (!node->is_explained)
        return;
    va_list arguments;
    va_start(arguments, format);
    PUSH(run->deferrals, (Deferral){node, run->stage, text_vformat(format, arguments)});
    va_end(arguments);
}

// The scheduler picks only the first of a table's partners, and places the others with it.
static Node *first_partner(const Problem *problem, const Table *table) {
    return problem->nodes[problem->graph->links[table->id].partners.at[0]->id];
}

void ask_about_table(const Problem *problem, const char *name) {
    TextList names = {0};
    FOR_EACH (Node *, node, problem->order) {
        if (node->table->condition)
            continue;
        if (text_equal(node->table->name, name)) {
            node->is_explained = first_partner(problem, node->table)->is_explained = true;
            return;
        }
        PUSH(names, node->table->name);
    }
    diag_usage("pipe %s has no table `%s`; it has %s", problem->pipe->name, name, text_join(names, ", "));
}

// Of the dependencies of a table, of its partners and of the conditions above it, the one that is met last.
// `*ready` is raised to the first stage that it allows.
static const Dependency *last_dependency(const Run *run, const Node *node, uint32_t *ready) {
    const TableLinks *links = run->problem->graph->links;
    const Dependency *last = parent_of(node) ? last_dependency(run, parent_of(node), ready) : NULL;
    FOR_EACH (const Table *, partner, links[node->table->id].partners)
        FOR_EACH (const Dependency *, link, links[partner->id].predecessors) {
            const bool encloses = link->before->condition &&
                                  set_has(run->problem->nodes[link->before->id]->inside, partner->id);
            const uint32_t stage = run->progress[link->before->id].last_stage + dependency_needs_stage(link);
            if (!encloses && stage > *ready) {
                *ready = stage;
                last = link;
            }
        }
    return last;
}

static const char *deferral_in(const Run *run, const Node *node, uint32_t stage) {
    const char *reason = NULL;
    FOR_EACH (Deferral, deferral, run->deferrals)
        if (deferral.stage == stage &&
            (deferral.node == node || deferral.node == first_partner(run->problem, node->table)))
            reason = deferral.reason;
    return reason;
}

static const char *reason_in(const Run *run, const Node *node, uint32_t stage) {
    uint32_t ready = 0;
    const Dependency *link = last_dependency(run, node, &ready);
    if (stage < ready)
        return text_format("%s dependency on %s, which ends in stage %u: %s %s",
                           dependency_kind_name(link->kind), link->before->name,
                           run->progress[link->before->id].last_stage, link->after->name, link_text(link));
    if (stage < run->problem->graph->links[node->table->id].earliest)
        return "a @stage annotation keeps it from coming sooner";
    const char *reason = deferral_in(run, node, stage);
    return reason ? reason : "it must be placed together with, or after, tables that did not fit there";
}

static void print_stages(uint32_t first, uint32_t last, const char *text) {
    const char *stages =
        first == last ? text_format("stage %u", first) : text_format("stages %u-%u", first, last);
    fprintf(stderr, "  %-12s %s\n", stages, text);
}

static void explain_table(const Run *run, const Node *node) {
    const Instance *instance = run->progress[node->table->id].instance;
    const LogicalTable *part = instance ? instance->first_part : NULL;
    const uint32_t end = part ? part->stage : run->stages.len;
    fprintf(stderr, "%s: dependencies alone allow stage %u, and %u more must follow its first\n",
            node->table->name, run->problem->graph->links[node->table->id].earliest, node->height);
    for (uint32_t first = 0, stage = 0; stage < end; stage++) {
        const char *reason = reason_in(run, node, stage);
        if (stage + 1 < end && text_equal(reason, reason_in(run, node, stage + 1)))
            continue;
        print_stages(first, stage, reason);
        first = stage + 1;
    }
    for (; part; part = part->next_part)
        print_stages(part->stage, part->stage,
                     text_format("placed, with %u entries in %u SRAMs and %u TCAMs", part->entries,
                                 part->match->sram_count, part->match->tcam_count));
}

void explain_tables(const Run *run) {
    FOR_EACH (const Node *, node, run->problem->order)
        if (node->is_explained)
            explain_table(run, node);
}

void explain_overflow(const Run *run, const Placement *placement) {
    const Unplaced *first = placement->unplaced.at[0];
    FOR_EACH (const Unplaced *, unplaced, placement->unplaced)
        if (run->tables_left && unplaced->shortage &&
            run->rejections[unplaced->table->id].stage + 1 >= run->stages.len) {
            diag_error(unplaced->table->pos, "table %s does not fit even in an empty stage: not enough %s",
                       unplaced->table->name, unplaced->shortage);
            return;
        }
    const uint32_t limit = run->problem->stage_limit;
    FOR_EACH (const Unplaced *, unplaced, placement->unplaced)
        if (run->tables_left && run->problem->nodes[unplaced->table->id]->span > limit) {
            diag_error(
                unplaced->table->pos,
                "table %s needs more memory than all %u stages have; lower its size, or that of its externs",
                unplaced->table->name, limit);
            return;
        }
    if (run->tables_left && run->stages.len > limit &&
        (run->logical_count || run->problem->graph->length > limit))
        diag_error(
            first->table->pos,
            "the program takes over %u stages, but the chip has %u; table %s is the first that is left over",
            run->stages.len, limit, first->table->name);
    else if (run->tables_left)
        diag_error(first->table->pos,
                   "table %s has no place: it must share a stage with tables that it also has to follow",
                   first->table->name);
    else
        diag_error(
            first->table->pos,
            "the program takes %u stages, but the chip has %u; table %s is the first that is left over",
            placement->stage_count, run->problem->stage_limit, first->table->name);
}
