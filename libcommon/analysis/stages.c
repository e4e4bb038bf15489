// Estimates stages by the critical path method. It needs a dependency graph whose tables are in topological
// order. A forward sweep gives each table its earliest stage, and a backward sweep its tail, which is the
// number of stages that must follow it. Deadlines, slack and the bounds all follow from these two.
#include "pipefit/stages.h"

#include "pipefit/chip.h"
#include "pipefit/partitions.h"

static bool raise_to(uint32_t *value, uint32_t least) {
    const bool changes = *value < least;
    *value = MAX(*value, least);
    return changes;
}

static uint32_t latency(const Dependency *link, const StageModel *model) {
    return dependency_needs_stage(link) && !(model->is_free && model->is_free(link));
}

// One sweep each way. Returns whether partners have moved each other, which calls for another.
static bool sweep(DependencyGraph *graph, const StageModel *model, bool joins_partners) {
    const TableList order = graph->flow->order;
    bool has_moved = false;
    for (uint32_t i = 0; i < order.len; i++) {
        TableLinks *early = &graph->links[order.at[i]->id];
        TableLinks *late = &graph->links[order.at[order.len - 1 - i]->id];
        FOR_EACH (const Dependency *, link, early->predecessors) {
            const TableLinks *before = &graph->links[link->before->id];
            raise_to(&early->earliest, before->earliest + before->extra + latency(link, model));
        }
        FOR_EACH (const Dependency *, link, late->successors) {
            const TableLinks *after = &graph->links[link->after->id];
            raise_to(&late->tail, latency(link, model) + after->extra + after->tail);
        }
        if (!joins_partners)
            continue;
        FOR_EACH (const Table *, partner, early->partners)
            has_moved |= raise_to(&graph->links[partner->id].earliest, early->earliest);
        FOR_EACH (const Table *, partner, late->partners)
            has_moved |= raise_to(&graph->links[partner->id].tail, late->tail);
    }
    return has_moved;
}

static void measure_critical_path(DependencyGraph *graph) {
    graph->length = 0;
    FOR_EACH (const Table *, table, graph->flow->order)
        raise_to(&graph->length, graph->links[table->id].earliest + graph->links[table->id].extra + 1);
}

void estimate_stages(DependencyGraph *graph) {
    // Partners that depend on each other push each other on for ever; mau-alloc refuses those.
    enum { MAX_SWEEPS = 64, LATEST_ANNOTATED_STAGE = 255 };
    FOR_EACH (const Table *, table, graph->flow->order)
        graph->links[table->id].earliest =
            MIN(annotation_value(table->annotations, "stage", 0), LATEST_ANNOTATED_STAGE);
    for (uint32_t sweeps = 0; sweeps < MAX_SWEEPS; sweeps++)
        if (!sweep(graph, &(StageModel){0}, true))
            break;
    measure_critical_path(graph);
}

DependencyGraph *estimate_under(const DependencyGraph *graph, StageModel model) {
    uint32_t count = 0;
    FOR_EACH (const Table *, table, graph->flow->order)
        raise_to(&count, table->id + 1);
    DependencyGraph *copy = MAKE(DependencyGraph, .flow = graph->flow, .links = NEW_ARRAY(TableLinks, count));
    FOR_EACH (const Table *, table, graph->flow->order) {
        TableLinks *links = &copy->links[table->id];
        *links = graph->links[table->id];
        links->extra = model.extra ? model.extra[table->id] : 0;
        if (model.not_before)
            links->earliest = model.not_before[table->id];
    }
    sweep(copy, &model, false);
    measure_critical_path(copy);
    return copy;
}

static uint32_t widest_action_data(const Table *table) {
    uint32_t widest = 0;
    FOR_EACH (const Action *, action, table->actions) {
        uint32_t bits = 0;
        FOR_EACH (const Parameter *, parameter, action->parameters)
            bits += parameter->width;
        widest = MAX(widest, bits);
    }
    return widest;
}

// A rough count of the stages that the table's memories fill, from its widths alone.
static uint32_t stages_for_memories(const ChipStage *stage, const Table *table) {
    enum { TYPICAL_OVERHEAD_BITS = 8 };
    uint32_t key_bits = 0, ternary_bits = 0;
    FOR_EACH (const Key *, key, table->keys) {
        if (key->match == MATCH_SELECTOR || key->match == MATCH_PARTITION)
            continue;
        const uint32_t width = key->value->width - key->skipped_bits;
        key_bits += width;
        if (key->match != MATCH_EXACT)
            ternary_bits += width;
    }
    const bool is_partitioned = table_key_of_kind(table, MATCH_PARTITION);
    if (ternary_bits && !is_partitioned) {
        const uint64_t tcams = (uint64_t)div_up(key_bits, TCAM_WORD_BITS) * div_up(table->size, TCAM_WORDS);
        return div_up(tcams, stage_tcams(stage));
    }
    uint64_t entries = table->size;
    if (!ternary_bits)
        entries = MIN(entries, (uint64_t)1 << MIN(key_bits, 32));
    uint32_t entry_bits = key_bits + TYPICAL_OVERHEAD_BITS + widest_action_data(table);
    if (is_partitioned)
        entry_bits += ternary_bits; // SRAM stores a ternary bit twice
    else
        entry_bits -= MIN(key_bits, SRAM_INDEX_BITS); // ghost bits are not stored
    // About a fifth of the SRAM bits go unused.
    return div_up(entries * entry_bits * 5 / 4, (uint64_t)SRAM_BITS * stage_srams(stage));
}

void estimate_with_sizes(DependencyGraph *graph, const Chip *chip) {
    bool has_large_table = false;
    FOR_EACH (const Table *, table, graph->flow->order) {
        const uint32_t stages = MAX(stages_for_memories(chip->stage, table), 1);
        graph->links[table->id].extra = MIN(stages - 1, chip->stages);
        has_large_table |= graph->links[table->id].extra;
    }
    if (has_large_table)
        estimate_stages(graph);
}

// The link that sets the earliest stage of the table or of one of its partners. The strongest is preferred.
static Dependency *critical_link(const DependencyGraph *graph, const Table *table) {
    const TableLinks *links = &graph->links[table->id];
    if (!links->earliest)
        return NULL;
    Dependency *found = NULL;
    FOR_EACH (const Table *, partner, links->partners)
        FOR_EACH (Dependency *, link, graph->links[partner->id].predecessors)
            if (dependency_ready(graph, link) == links->earliest && (!found || link->kind > found->kind))
                found = link;
    return found;
}

DependencyList critical_path(const DependencyGraph *graph) {
    const Table *last = NULL;
    FOR_EACH (const Table *, table, graph->flow->order)
        if (!last || graph->links[table->id].earliest > graph->links[last->id].earliest)
            last = table;
    DependencyList path = {0};
    Dependency *link = last ? critical_link(graph, last) : NULL;
    while (link && !CONTAINS(path, link)) {
        INSERT(path, 0, link);
        link = critical_link(graph, link->before);
    }
    return path;
}

// The tables that cannot start before stage E, and have a tail of at least T, share the stages between. So
// the pipe needs E + T stages, and as many more as those tables fill. This tries every E and T.
uint32_t resource_bound(const DependencyGraph *graph, const uint32_t *amounts, uint32_t capacity) {
    uint32_t last_start = 0, longest_tail = 0, bound = 0;
    FOR_EACH (const Table *, table, graph->flow->order) {
        raise_to(&last_start, graph->links[table->id].earliest);
        raise_to(&longest_tail, graph->links[table->id].tail);
    }
    uint64_t *by_tail = NEW_ARRAY(uint64_t, longest_tail + 1);
    // E takes only the values that some table has, since a huge table leaves very many stages between them.
    for (uint32_t next = last_start + 1; next;) {
        const uint32_t earliest = next - 1;
        next = 0;
        FOR_EACH (const Table *, table, graph->flow->order) {
            const TableLinks *links = &graph->links[table->id];
            if (links->earliest == earliest)
                by_tail[links->tail] += amounts[table->id];
            else if (links->earliest < earliest)
                raise_to(&next, links->earliest + 1);
        }
        uint64_t total = 0;
        for (uint32_t tail = longest_tail + 1; tail--;) {
            total += by_tail[tail];
            if (total)
                raise_to(&bound, earliest + div_up(total, capacity) + tail);
        }
    }
    return bound;
}
