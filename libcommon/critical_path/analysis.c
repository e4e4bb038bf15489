// The analysis on which the rewrites rest: the dependency graph, where each table stands in the tree of the
// control, and the questions of dominance and of conflicting accesses that decide whether code can move.
#include "rewrites.h"

#include "pipefit/stateful.h"

static void find_sites(const Analysis *analysis, StmtList *list, const ApplySite *outer) {
    Table *parent = outer ? outer->apply->table : NULL;
    FOR_EACH (Stmt *, apply, *list) {
        const ApplySite *site = MAKE(ApplySite, list, apply, parent, outer);
        PUSH(analysis->all_sites[apply->table->id], site);
        if (analysis->graph->flow->tables[apply->table->id].apply_count == 1)
            analysis->sites[apply->table->id] = *site;
        FOR_EACH (Branch *, branch, apply->branches)
            find_sites(analysis, &branch->body, site);
    }
}

Analysis analyse(const Chip *chip, Pipe *pipe) {
    DependencyGraph *graph = dependency_graph(pipe, (OrderingList){0});
    estimate_with_sizes(graph, chip);
    const Analysis analysis = {chip, pipe, graph, NEW_ARRAY(ApplySite, pipe->tables.len),
                               NEW_ARRAY(ApplySiteList, pipe->tables.len)};
    FOR_EACH (Thread *, thread, pipe->threads)
        find_sites(&analysis, &thread->control, NULL);
    return analysis;
}

uint32_t site_index(const ApplySite *site) {
    return (uint32_t)INDEX_OF(*site->list, site->apply);
}

Table *ancestor_in(const Analysis *analysis, const StmtList *list, Table *table) {
    while (table && analysis->sites[table->id].list != list)
        table = analysis->sites[table->id].parent;
    return list ? table : NULL;
}

bool stands_alone(const Analysis *analysis, const Table *table) {
    const ApplySite *site = &analysis->sites[table->id];
    return site->list && (!site->parent || stands_alone(analysis, site->parent));
}

bool dominates(const Analysis *analysis, const Table *first, Table *second) {
    const ApplySite *site = &analysis->sites[first->id];
    const Table *above = ancestor_in(analysis, site->list, second);
    return above && site_index(site) < site_index(&analysis->sites[above->id]);
}

const Access *write_between(const Analysis *analysis, const Table *first, const Table *second,
                            const Expr *value, Table **writer) {
    const Flow *flow = analysis->graph->flow;
    for (uint32_t place = flow->tables[first->id].place; place < flow->tables[second->id].place; place++) {
        *writer = flow->order.at[place];
        if (*writer != first &&
            !(table_can_precede(flow, first, *writer) && table_can_precede(flow, *writer, second)))
            continue;
        const AccessList accesses = analysis->graph->links[(*writer)->id].accesses;
        for (const Access *access = accesses.at; access < accesses.at + accesses.len; access++)
            if (access->kind == ACCESS_WRITE && expr_reads(value, access->bits))
                return access;
    }
    return NULL;
}

AccessList accesses_under(const Analysis *analysis, Stmt *apply) {
    AccessList accesses = {0};
    APPEND(accesses, analysis->graph->links[apply->table->id].accesses);
    FOR_EACH (const Branch *, branch, apply->branches)
        FOR_EACH (Stmt *, inner, branch->body)
            APPEND(accesses, accesses_under(analysis, inner));
    return accesses;
}

DependencyKind conflict_of(AccessList first, AccessList second) {
    DependencyKind strongest = DEPEND_CONTROL;
    for (const Access *a = first.at; a < first.at + first.len; a++)
        for (const Access *b = second.at; b < second.at + second.len; b++)
            if (a->bits->field == b->bits->field && (a->kind == ACCESS_WRITE || b->kind == ACCESS_WRITE) &&
                expr_overlaps(a->bits, b->bits))
                strongest = MAX(strongest, dependency_between(a, b));
    return strongest;
}

bool applies_exiting_table(const Stmt *apply) {
    FOR_EACH (const Branch *, branch, apply->branches)
        FOR_EACH (const Stmt *, inner, branch->body)
            if (applies_exiting_table(inner))
                return true;
    return table_can_exit(apply->table);
}

bool can_pass(const Analysis *analysis, AccessList moving, const StmtList *list, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++)
        if (applies_exiting_table(list->at[i]) ||
            conflict_of(moving, accesses_under(analysis, list->at[i])) != DEPEND_CONTROL)
            return false;
    return true;
}

StmtList *other_side(Stmt *gateway, const StmtList *side) {
    FOR_EACH (Branch *, branch, gateway->branches)
        if (&branch->body != side)
            return &branch->body;
    Branch *added = MAKE(Branch, .kind = BRANCH_MISS);
    if (gateway->branches.at[0]->kind == BRANCH_HIT) {
        PUSH(gateway->branches, added);
    } else {
        added->kind = BRANCH_HIT;
        INSERT(gateway->branches, 0, added);
    }
    return &added->body;
}

const Action *fixed_action(const Table *table) {
    const bool is_fixed =
        !table->condition && !table->keys.len && (table->has_const_default || table->actions.len == 1);
    return is_fixed ? table->actions.at[table->default_action] : NULL;
}

bool is_hinted(const Pipe *pipe, HintKind kind, const Table *table) {
    const HintList hints = pipe->clause_limits ? pipe->clause_limits->hints : (HintList){0};
    FOR_EACH (const Hint *, hint, hints)
        if (hint->kind == kind && text_equal(hint->table, table->name))
            return true;
    return false;
}

// Actions that write one container each take a row of instruction memory.
bool may_fold_into(const Analysis *analysis, const Table *table) {
    return table->actions.len <= analysis->chip->stage->instruction_rows &&
           !is_hinted(analysis->pipe, HINT_UNFOLD, table);
}

void note_folded(Table *table) {
    if (!table->api || annotation_find(table->annotations, FOLDED_MARK))
        return;
    // A snapshot shares the old list.
    AnnotationList annotations = {0};
    APPEND(annotations, table->annotations);
    PUSH(annotations, MAKE(Annotation, .name = FOLDED_MARK, .pos = table->pos));
    table->annotations = annotations;
}

Stmt *apply_like(const Analysis *analysis, const Table *like, StmtList clause) {
    Stmt *apply = apply_of_clause(analysis->pipe, like->gress, clause, clause.at[0]->pos);
    apply->table->continues = like->continues;
    APPEND(apply->table->annotations, like->annotations);
    return apply;
}

static uint32_t hash_units_of(const Table *table) {
    const TableUsage usage = table_usage(table);
    uint32_t bits = 0, addresses = 0;
    FOR_EACH (const Expr *, immediate, usage.immediates)
        if (immediate->op == OP_HASH)
            bits += round_up(immediate->width, BYTE_BITS);
    FOR_EACH (const Stmt *, call, usage.calls)
        addresses |= call->index && call->index->op == OP_HASH;
    return div_up(bits, HASH_UNIT_BITS) + addresses;
}

static uint32_t meter_alus_of(const TableLinks *links, const Table *table) {
    // Partners share their ALUs, which count for the first of them.
    if (links->partners.at[0] != table)
        return 0;
    const ExternList memories = table_memories(table);
    uint32_t count = 0;
    FOR_EACH (const Extern *, memory, memories)
        count += stateful_memory(memory) && memory->spec->kind != EXTERN_COUNTER;
    return count;
}

uint32_t expected_stages(const Analysis *analysis) {
    const DependencyGraph *graph = analysis->graph;
    const uint32_t count = analysis->pipe->tables.len;
    uint32_t *tables = NEW_ARRAY(uint32_t, count);
    uint32_t *hash_units = NEW_ARRAY(uint32_t, count);
    uint32_t *alus = NEW_ARRAY(uint32_t, count);
    FOR_EACH (const Table *, table, graph->flow->order) {
        tables[table->id] = !table->condition;
        hash_units[table->id] = hash_units_of(table);
        alus[table->id] = meter_alus_of(&graph->links[table->id], table);
    }
    const ChipStage *stage = analysis->chip->stage;
    const uint32_t by_tables = resource_bound(graph, tables, stage->logical_tables);
    const uint32_t by_hashes = resource_bound(graph, hash_units, stage->hash_distribution_units);
    const uint32_t by_alus = resource_bound(graph, alus, stage->meter_alus);
    return MAX(MAX(graph->length, by_tables), MAX(by_hashes, by_alus));
}
