// What changed between two builds: totals, tables, dependencies and containers.
#include "pipefit/map.h"
#include "sheet.h"

typedef struct {
    const PipeFacts *facts;
    const char **keys; // by table ID
    Map tables, links; // by key
} Build;

// The names that the compiler makes up end in $ and a number, which any edit may shift.
static const char *without_serials(const char *text) {
    char *plain = text_copy(text, strlen(text)), *end = plain;
    for (; *text; text++) {
        *end++ = *text;
        if (*text == '$')
            text += strspn(text + 1, "0123456789");
    }
    *end = '\0';
    return plain;
}

static const char *link_key(const Build *build, const Dependency *link) {
    return text_format("%s\n%s", build->keys[link->before->id], build->keys[link->after->id]);
}

// A table that has no name of its own is known by what it does, and by how many before it do the same.
static Build build_of(const PipeFacts *facts) {
    Build build = {facts, .keys = NEW_ARRAY(const char *, facts->pipe->tables.len)};
    FOR_EACH (Table *, table, facts->graph->flow->order) {
        const char *key = text_format("%s %s", Gress_name(table->gress), without_serials(table_label(table)));
        while (map_get(&build.tables, key))
            key = text_format("%s'", key);
        map_put(&build.tables, build.keys[table->id] = key, table);
        FOR_EACH (Dependency *, link, facts->graph->links[table->id].predecessors)
            if (dependency_needs_stage(link))
                map_put(&build.links, link_key(&build, link), link);
    }
    return build;
}

static void add_change(TextList *changes, const char *what, uint32_t old, uint32_t new) {
    if (old != new)
        PUSH(*changes, text_format("%s %u -> %u", what, old, new));
}

static TextList changed_totals(const PipeFacts *old, const PipeFacts *new) {
    TextList changes = {0};
    add_change(&changes, "stages", old->stage_count, new->stage_count);
    add_change(&changes, "stages of the longest chain", old->graph->length, new->graph->length);
    add_change(&changes, "containers", total_occupancy(old).containers, total_occupancy(new).containers);
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        add_change(&changes, resource_name(resource), old->usage.total.of[resource],
                   new->usage.total.of[resource]);
    if (old->placement && new->placement)
        add_change(&changes, "milliwatts", old->placement->milliwatts, new->placement->milliwatts);
    return changes;
}

static TextList table_changes(const PipeFacts *old, const Table *before, const PipeFacts *new,
                              const Table *after) {
    TextList changes = {0};
    if (!text_equal(stages_text(old, before), stages_text(new, after)))
        PUSH(changes, text_format("stage %s -> %s", stages_text(old, before), stages_text(new, after)));
    add_change(&changes, "size", before->size, after->size);
    static const Resource MEMORIES[] = {SRAM, MAP_RAM, TCAM};
    for (size_t i = 0; i < COUNT_OF(MEMORIES); i++)
        add_change(&changes, resource_name(MEMORIES[i]), old->usage.by_table[before->id].of[MEMORIES[i]],
                   new->usage.by_table[after->id].of[MEMORIES[i]]);
    return changes;
}

static TextList changed_tables(const Build *old, const Build *new) {
    TextList lines = {0};
    FOR_EACH (const Table *, table, new->facts->graph->flow->order) {
        const Table *before = map_get(&old->tables, new->keys[table->id]);
        if (!before) {
            PUSH(lines,
                 text_format("%s: new, in stage %s", table_text(table), stages_text(new->facts, table)));
            continue;
        }
        const TextList changes = table_changes(old->facts, before, new->facts, table);
        if (changes.len)
            PUSH(lines, text_format("%s: %s", table_text(table), text_join(changes, ", ")));
    }
    FOR_EACH (const Table *, table, old->facts->graph->flow->order)
        if (!map_get(&new->tables, old->keys[table->id]))
            PUSH(lines, text_format("%s: gone", table_text(table)));
    return lines;
}

static TextList links_only_in(const Build *build, const Build *other) {
    TextList lines = {0};
    FOR_EACH (const Table *, table, build->facts->graph->flow->order)
        FOR_EACH (const Dependency *, link, build->facts->graph->links[table->id].predecessors)
            if (dependency_needs_stage(link) && !map_get(&other->links, link_key(build, link)))
                PUSH(lines, text_format("%s follows %s: it %s", table_text(table), table_text(link->before),
                                        link_text(link)));
    return lines;
}

static const char *places_text(const PipeFacts *facts, const Field *field) {
    const SliceList slices = layout_field(facts->layout, field);
    TextList places = {0};
    FOR_EACH (const Slice *, slice, slices)
        PUSH(places, text_format("%s[%u:%u]", container_name(slice->container),
                                 slice->offset + slice->width - 1, slice->offset));
    return places.len ? text_join(places, " ") : "none";
}

static TextList moved_fields(const PipeFacts *old, const PipeFacts *new) {
    TextList lines = {0};
    Map old_fields = {0};
    FOR_EACH (Field *, field, old->pipe->fields)
        map_put(&old_fields, field_full_name(field), field);
    FOR_EACH (const Field *, field, new->pipe->fields) {
        const Field *before = map_get(&old_fields, field_full_name(field));
        const char *from = before ? places_text(old, before) : "none", *to = places_text(new, field);
        if (field->kind != FIELD_TEMPORARY && !text_equal(from, to))
            PUSH(lines, text_format("%s: %s -> %s", field_full_name(field), from, to));
    }
    return lines;
}

static uint32_t print_section(FILE *out, const char *heading, TextList lines) {
    if (lines.len)
        fprintf(out, "%s:\n  %s\n", heading, text_join(lines, "\n  "));
    return lines.len;
}

void print_diff(FILE *out, const PipeFacts *old, const PipeFacts *new) {
    if (!old->placement != !new->placement || !old->pipe->allocation != !new->pipe->allocation)
        diag_usage("cannot compare the level `%s` with `%s`", Level_name(old->module->level),
                   Level_name(new->module->level));
    const Build before = build_of(old), after = build_of(new);
    uint32_t count = print_section(out, "Totals", changed_totals(old, new));
    count += print_section(out, "Tables", changed_tables(&before, &after));
    count += print_section(out, "New dependencies", links_only_in(&after, &before));
    count += print_section(out, "Dependencies that are gone", links_only_in(&before, &after));
    count += print_section(out, "Fields", moved_fields(old, new));
    if (!count)
        fputs("Nothing moved or grew.\n", out);
}
