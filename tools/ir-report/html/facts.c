// Gathers what the page shows. Tables and fields are listed by ID, and refer to each other so.
#include "facts.h"

#include "../facts/clots.h"
#include "pipefit/expr.h"
#include "pipefit/stages.h"

typedef struct {
    const PipeFacts *facts;
    json_t *sources; // each file's lines, by its name
} Page;

// None if the file is no longer where the compiler read it.
static json_t *source_json(const char *path) {
    json_t *lines = json_array();
    const TextList starts = file_lines(path);
    FOR_EACH (const char *, line, starts)
        json_array_append_new(lines, json_stringn(line, strcspn(line, "\r\n")));
    return lines;
}

static json_t *place_json(const Page *page, Pos pos) {
    if (!pos.file)
        return json_null();
    if (!json_object_get(page->sources, pos.file))
        json_object_set_new(page->sources, pos.file, source_json(pos.file));
    return json_pack("{ss si}", "file", pos.file, "line", pos.line);
}

static json_t *holdings_json(const PipeFacts *facts, const Table *table) {
    json_t *holdings = json_object();
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (facts->usage.by_table[table->id].of[resource])
            json_object_set_new(holdings, resource_name(resource),
                                json_integer(facts->usage.by_table[table->id].of[resource]));
    return holdings;
}

static json_t *table_json(const Page *page, const Table *table) {
    const PipeFacts *facts = page->facts;
    if (!facts->graph->flow->tables[table->id].apply_count)
        return json_null();
    return json_pack(
        "{ss ss sb si si si so so ss*}", "label", table_label(table), "gress", Gress_name(table->gress),
        "named", table->api != NULL, "size", table->keys.len ? table->size : 0, "first",
        first_stage(facts, table), "last", last_stage(facts, table), "holds", holdings_json(facts, table),
        "place", place_json(page, table->pos), "start", logical_start_text(facts->spans[table->id].first));
}

static json_t *using_tables_json(const LiveRange *range, bool of_writes) {
    json_t *list = json_array();
    const Table *previous = NULL;
    FOR_EACH (FieldUse, use, range->uses)
        if (use.table && use.table != previous && use.is_write == of_writes)
            json_array_append_new(list, json_integer((previous = use.table)->id));
    return list;
}

static json_t *field_json(const Page *page, const Field *field) {
    const LiveRange *range = &page->facts->live_ranges[field->id];
    const SliceList slices = layout_field(page->facts->layout, field);
    if (!range->uses.len && !slices.len && !clots_with(page->facts->pipe, field, &(uint32_t){0}).len)
        return json_null();
    json_t *states = json_array(), *places = json_array();
    FOR_EACH (FieldUse, use, range->uses)
        if (use.state)
            json_array_append_new(states, json_integer(use.state->id));
    FOR_EACH (const Slice *, slice, slices)
        json_array_append_new(places, json_pack("{ss si si ss}", "container",
                                                container_name(slice->container), "offset", slice->offset,
                                                "width", slice->width, "label", slice_text(slice)));
    return json_pack("{ss ss si si si so so so so so}", "label", field->name, "gress",
                     Gress_name(field->gress), "bits", range->bits, "first", range->first, "last",
                     range->last, "readers", using_tables_json(range, false), "writers",
                     using_tables_json(range, true), "states", states, "slices", places, "place",
                     place_json(page, field->pos));
}

static json_t *state_json(const Page *page, const State *state) {
    json_t *exits = json_array();
    FOR_EACH (const Transition *, transition, state->transitions)
        json_array_append_new(exits,
                              json_pack("{ss ss so}", "label", transition_case(transition), "target",
                                        transition_target(transition), "next",
                                        transition->next ? json_integer(transition->next->id) : json_null()));
    return json_pack("{ss so so}", "label", state->name, "exits", exits, "place",
                     place_json(page, state->pos));
}

static json_t *parsers_json(const PipeFacts *facts) {
    json_t *list = json_array();
    FOR_EACH (const Thread *, thread, facts->pipe->threads)
        FOR_EACH (const Parser *, parser, thread->parsers)
            json_array_append_new(list, json_pack("{ss ss si}", "label", parser->name, "gress",
                                                  Gress_name(thread->gress), "start", parser->start->id));
    return list;
}

static json_t *links_json(const PipeFacts *facts) {
    const DependencyList chain = critical_path(facts->graph);
    json_t *list = json_array();
    FOR_EACH (const Table *, table, facts->graph->flow->order)
        FOR_EACH (const Dependency *, link, facts->graph->links[table->id].predecessors)
            json_array_append_new(list,
                                  json_pack("{si si ss ss* sb sb}", "before", link->before->id, "after",
                                            table->id, "kind", dependency_kind_name(link->kind), "field",
                                            link->field ? link->field->name : NULL, "takesStage",
                                            dependency_needs_stage(link), "critical", CONTAINS(chain, link)));
    return list;
}

// The table that holds each unit, or the first of those that share it.
static json_t *resource_json(const PipeFacts *facts, Resource resource) {
    json_t *stages = json_array();
    for (uint32_t stage = 0; stage < facts->stage_count; stage++) {
        json_t *holders = json_array();
        FOR_EACH_UNIT (unit, facts->usage.reservations[stage][resource])
            json_array_append_new(holders, json_integer(unit.at[0].table->id));
        json_array_append_new(stages, holders);
    }
    return json_pack("{ss si so}", "label", resource_name(resource), "capacity",
                     stage_capacity(facts->chip).of[resource], "stages", stages);
}

// An allocation that assumes unlimited containers may go past the chip's.
static json_t *pool_json(const PipeFacts *facts, const ChipContainers *pool) {
    const ContainerList used = layout_containers(facts->layout);
    uint32_t count = pool->count;
    FOR_EACH (Container, container, used)
        if (container_kind(container) == pool->kind && container_width(container) == pool->width)
            count = MAX(count, container_number(container) + 1);
    json_t *names = json_array();
    for (uint32_t number = 0; number < count; number++)
        json_array_append_new(names,
                              json_string(container_name(container_of(pool->kind, pool->width, number))));
    return json_pack("{ss si si so}", "kind", ContainerKind_name(pool->kind), "width", pool->width,
                     "perGroup", pool->per_group, "names", names);
}

static json_t *clots_json(const PipeFacts *facts) {
    json_t *list = json_array();
    FOR_EACH (const Field *, clot, facts->pipe->fields) {
        if (clot->kind != FIELD_CLOT)
            continue;
        json_t *slices = json_array();
        uint32_t offset = clot->width;
        FOR_EACH (const Expr *, part, clot->carries) {
            offset -= part->width;
            if (part->field)
                json_array_append_new(slices,
                                      json_pack("{si si si ss}", "id", part->field->id, "offset", offset,
                                                "width", part->width, "label", expr_text(part, NULL)));
        }
        json_array_append_new(list,
                              json_pack("{si ss si so}", "tag", clot->tag, "gress", Gress_name(clot->gress),
                                        "width", clot->width, "slices", slices));
    }
    return list;
}

static json_t *report_json(const PipeFacts *facts, void (*print)(FILE *out, const PipeFacts *facts)) {
    TextStream stream;
    print(text_open(&stream), facts);
    return json_string(text_close(&stream).data);
}

json_t *page_facts(const PipeFacts *facts) {
    const Page page = {facts, json_object()};
    json_t *tables = json_array(), *fields = json_array(), *states = json_array(), *resources = json_array(),
           *pools = json_array();
    FOR_EACH (const Table *, table, facts->pipe->tables)
        json_array_append_new(tables, table_json(&page, table));
    FOR_EACH (const Field *, field, facts->pipe->fields)
        json_array_append_new(fields, field_json(&page, field));
    FOR_EACH (const State *, state, facts->pipe->states)
        json_array_append_new(states, state_json(&page, state));
    for (Resource resource = 0; facts->placement && resource < RESOURCE_COUNT; resource++)
        json_array_append_new(resources, resource_json(facts, resource));
    for (uint32_t i = 0; facts->pipe->allocation && i < facts->chip->phv->containers.len; i++)
        json_array_append_new(pools, pool_json(facts, facts->chip->phv->containers.at[i]));
    return json_pack("{ss? ss ss si si so* so so so so so so so so so so}", "program",
                     facts->module->api->program, "pipe", facts->pipe->name, "chip", facts->chip->name,
                     "chipStages", facts->chip->stages, "stages", facts->stage_count, "summary",
                     facts->placement ? report_json(facts, print_summary) : NULL, "why",
                     report_json(facts, print_why), "table", tables, "field", fields, "state", states,
                     "parsers", parsers_json(facts), "links", links_json(facts), "resources", resources,
                     "pools", pools, "clots", clots_json(facts), "sources", page.sources);
}
