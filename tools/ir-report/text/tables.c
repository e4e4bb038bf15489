// Where each table is, and how large.
#include "pipefit/branches.h"
#include "pipefit/partitions.h"
#include "sheet.h"

enum { MOST_ENTRIES = 1 << 24 }; // more than a chip's memories hold

static uint32_t thread_stages(const PipeFacts *facts, Gress gress) {
    uint32_t count = 0;
    FOR_EACH (const Table *, table, facts->graph->flow->order)
        if (table->gress == gress)
            count = MAX(count, last_stage(facts, table) + 1);
    return count;
}

static uint32_t logical_ids_taken(const Placement *placement) {
    uint32_t count = 0;
    FOR_EACH (const LogicalTable *, logical, placement->tables)
        count += !logical->is_bare;
    return count;
}

// Scripts search table_summary.log for these lines.
static void print_counts(FILE *out, const PipeFacts *facts) {
    if (facts->placement) {
        fprintf(out, "Number of stages in table allocation: %u\n", facts->placement->stage_count);
        FOR_EACH (const Thread *, thread, facts->pipe->threads)
            fprintf(out, "  Number of stages for %s table allocation: %u\n", Gress_name(thread->gress),
                    thread_stages(facts, thread->gress));
    }
    fprintf(out, "Critical path length through the table dependency graph: %u\n", facts->graph->length);
    if (facts->placement)
        fprintf(out, "Number of tables allocated: %u\n", logical_ids_taken(facts->placement));
    else
        fputs("No table is placed yet; each is shown in its earliest stage.\n", out);
}

static uint32_t key_bits(const Table *table) {
    uint32_t bits = 0;
    FOR_EACH (const Key *, key, table->keys)
        if (key->match != MATCH_SELECTOR)
            bits += key->value->width;
    return bits;
}

static void add_table(Sheet *sheet, const PipeFacts *facts, const Table *table, uint32_t stage) {
    const TableLinks *links = &facts->graph->links[table->id];
    const char *bits = "", *entries = "";
    if (table->keys.len) {
        bits = number_text(key_bits(table));
        entries = number_text(table->size);
    }
    const uint32_t end = MAX(facts->chip->stages, facts->graph->length) - 1;
    ROW(*sheet, number_text(stage), text_format("[ %u, %u ]", links->earliest, end - MIN(end, links->tail)),
        table->name, Gress_name(table->gress), place_text(table->pos), bits, entries);
}

static void add_logical(Sheet *sheet, const PipeFacts *facts, const LogicalTable *logical) {
    const ResourceCounts *counts = &facts->usage.by_logical[logical->id];
    for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++) {
        add_table(sheet, facts, logical->gateway->conditions.at[i], logical->stage);
        CELL(*sheet, "gateway");
    }
    if (!logical->table)
        return;
    add_table(sheet, facts, logical->table, logical->stage);
    if (logical->is_bare)
        CELL(*sheet, "always-run");
    if (logical->is_bare || !logical->match)
        return;
    CELL(*sheet, LookupKind_name(logical->match->kind));
    CELL(*sheet, logical->table->keys.len ? number_text(logical->entries) : "");
    CELL(*sheet, number_text(counts->of[SRAM]));
    CELL(*sheet, number_text(counts->of[TCAM]));
    CELL(*sheet, number_text(counts->of[MAP_RAM]));
}

static const LogicalTable *first_to_reach(const Placement *placement, const LogicalTable *target) {
    FOR_EACH (const LogicalTable *, logical, placement->tables) {
        const LogicalTableList successors = logical_successors(logical);
        if (CONTAINS(successors, target))
            return logical;
    }
    return target;
}

static void print_long_branches(FILE *out, const PipeFacts *facts) {
    Sheet sheet = {0};
    ROW(sheet, "Long branch tag", "From stage", "To stage", "Gress", "From", "To");
    FOR_EACH (const LogicalTable *, target, facts->placement->tables) {
        if (!target->long_branch)
            continue;
        const LogicalTable *origin = first_to_reach(facts->placement, target);
        ROW(sheet, number_text(target->long_branch - 1), number_text(origin->stage),
            number_text(target->stage), Gress_name(target->gress), origin->name, target->name);
    }
    if (sheet.len == 1)
        return;
    fputc('\n', out);
    sheet_print(out, sheet);
}

static void print_housekeeping(FILE *out, const PipeFacts *facts) {
    FOR_EACH (const Table *, table, facts->graph->flow->order)
        if (table->is_housekeeping)
            fprintf(out, "%s is %s\n", table->name, table_text(table));
}

void print_tables(FILE *out, const PipeFacts *facts) {
    print_counts(out, facts);
    Sheet sheet = {0};
    ROW(sheet, "Stage", "Min / Max Stage", "Table Name", "Gress", "Source", "Key Size", "Entries Required",
        "Lookup", "Entries Allocated", "SRAMs", "TCAMs", "MapRAMs");
    if (facts->placement) {
        FOR_EACH (const LogicalTable *, logical, facts->placement->tables)
            add_logical(&sheet, facts, logical);
    } else {
        sheet.at[0].len -= 5;
        for (uint32_t stage = 0; stage < facts->stage_count; stage++)
            FOR_EACH (const Table *, table, facts->graph->flow->order)
                if (first_stage(facts, table) == stage)
                    add_table(&sheet, facts, table, stage);
    }
    sheet_print_ruled(out, sheet);
    print_housekeeping(out, facts);
    if (facts->placement)
        print_long_branches(out, facts);
    for (uint32_t i = 0; facts->placement && i < facts->placement->unplaced.len; i++)
        fprintf(out, "Beyond the last stage: %s\n", table_text(facts->placement->unplaced.at[i]->table));
}

static bool can_grow(const Table *table) {
    return table->api && !table->api->has_const_entries && key_bits(table) &&
           !table_key_of_kind(table, MATCH_PARTITION);
}

// A table with a short exact key has no use for more entries than the key has values.
static uint32_t greatest_size(const Table *table) {
    FOR_EACH (const Key *, key, table->keys)
        if (key->match != MATCH_EXACT && key->match != MATCH_SELECTOR)
            return MOST_ENTRIES;
    return (uint32_t)MIN(MOST_ENTRIES, (uint64_t)1 << MIN(key_bits(table), 32));
}

void print_sizes(FILE *out, const PipeFacts *facts) {
    FOR_EACH (const Table *, table, facts->graph->flow->order)
        if (can_grow(table))
            fprintf(out, "%u\t%u\t%s\n", table->size, MAX(table->size, greatest_size(table)), table->name);
}
