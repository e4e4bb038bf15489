// Where each table is expected to go, and so which tables had better not write one container.
#include "survey.h"

static void find_forced_later(Survey *survey) {
    const DependencyGraph *graph = survey->graph;
    const uint32_t count = survey->pipe->tables.len;
    Set *not_before = NEW_ARRAY(Set, count);
    survey->forced_later = NEW_ARRAY(Set, count);
    for (uint32_t i = graph->flow->order.len; i--;) {
        const uint32_t id = graph->flow->order.at[i]->id;
        survey->forced_later[id] = set_new(count);
        not_before[id] = set_new(count);
        set_add(not_before[id], id);
        FOR_EACH (const Dependency *, link, graph->links[id].successors) {
            set_unite(not_before[id], not_before[link->after->id]);
            set_unite(survey->forced_later[id],
                      (dependency_needs_stage(link) ? not_before : survey->forced_later)[link->after->id]);
        }
    }
}

// Such a table waits for nothing of its own, so it is expected just before what needs it.
static void put_off_housekeeping(const Survey *survey, const Table *table) {
    uint32_t last = UINT32_MAX;
    FOR_EACH (const Dependency *, link, survey->graph->links[table->id].successors)
        last = MIN(last, survey->windows[link->after->id].first - dependency_needs_stage(link));
    Window *window = &survey->windows[table->id];
    if (last != UINT32_MAX && last > window->first)
        *window = (Window){last, last, MAX(last, window->latest)};
}

void find_windows(Survey *survey, const Window *stages) {
    const DependencyGraph *graph = survey->graph;
    survey->windows = NEW_ARRAY(Window, survey->pipe->tables.len);
    FOR_EACH (const Table *, table, graph->flow->order) {
        const TableLinks *links = &graph->links[table->id];
        Window *window = &survey->windows[table->id];
        *window = stages ? stages[table->id] : (Window){0};
        window->first = MAX(window->first, links->earliest);
        FOR_EACH (const Dependency *, link, links->predecessors)
            window->first =
                MAX(window->first, survey->windows[link->before->id].first + dependency_needs_stage(link));
        window->last = MAX(window->last, window->first + (stages ? 0 : links->extra));
        window->latest =
            MAX(window->first,
                stages ? 0 : graph->length - 1 - MIN(links->tail + links->extra, graph->length - 1));
    }
    FOR_EACH (const Table *, table, graph->flow->order)
        if (table->is_housekeeping)
            put_off_housekeeping(survey, table);
    find_forced_later(survey);
}

uint32_t clash_between(const Survey *survey, const Table *a, const Table *b) {
    if (a == b || tables_exclude(survey->graph->flow, a, b) || set_has(survey->forced_later[a->id], b->id) ||
        set_has(survey->forced_later[b->id], a->id))
        return 0;
    if (CONTAINS(survey->graph->links[a->id].partners, b))
        return FATAL_CLASH;
    const Window *x = &survey->windows[a->id], *y = &survey->windows[b->id];
    const uint32_t x_end = MAX(x->last, x->latest), y_end = MAX(y->last, y->latest);
    const uint32_t from = MAX(x->first, y->first), to = MIN(x_end, y_end);
    // Tables that are not expected to meet may still do so, once resources have had their say.
    if (from > to)
        return 1;
    const uint32_t choices = (x->latest - x->first + 1) * (y->latest - y->first + 1);
    return MIN(CERTAIN_CLASH, 2 + CERTAIN_CLASH * (to - from + 1) / choices / (choices > 1 ? 2 : 1));
}

uint32_t worst_clash(const Survey *survey, TableList some, TableList others) {
    uint32_t worst = 0;
    FOR_EACH (const Table *, first, some)
        FOR_EACH (const Table *, second, others)
            if (!CONTAINS(some, second) && !CONTAINS(others, first))
                worst = MAX(worst, clash_between(survey, first, second));
    return worst;
}

TableList tables_writing(const Survey *survey, const Field *field, uint32_t lo, uint32_t width) {
    const Need *need = need_of(survey, field);
    if (!need->writes.len)
        return need->writing_tables;
    const uint32_t key[] = {field->id, lo, width};
    TableList **known = (TableList **)map_slot(survey->writers_by_bits, key, sizeof key);
    if (*known)
        return **known;
    *known = NEW(TableList);
    FOR_EACH (Write, write, need->writes)
        if (write.bits->lo < lo + width && lo < write.bits->lo + write.bits->width)
            PUSH_UNIQUE(**known, write.table);
    return **known;
}

uint32_t data_cost(const Table *table, const Instruction *instruction) {
    enum { COST_PER_SRAM = 6, HIGHEST_COST = 200 };
    if (!instruction || !table->keys.len || !instruction->first || instruction->first->kind != SOURCE_DATA)
        return 0;
    uint32_t bits = instruction->data_mask.len ? container_width(instruction->target) : 0;
    FOR_EACH (const DataPart *, part, instruction->first->parts)
        bits += part->value->op == OP_CONST ? part->value->width : 0;
    return (uint32_t)MIN((uint64_t)COST_PER_SRAM * table->size * bits / SRAM_BITS, HIGHEST_COST);
}
