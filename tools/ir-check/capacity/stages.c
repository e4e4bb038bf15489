// Counts what the tables take of each stage. A chip with fewer SRAM rows than the most lacks the lowest, and
// one with fewer SRAM or map RAM columns lacks the leftmost. All other units are numbered from 0.
#include "capacity.h"

// The units that are counted for a whole stage, and not by their numbers.
typedef struct {
    uint32_t stage;
    uint32_t gateways, ternary_tables, counter_alus, meter_alus;
} StageTotals;

static void check_crossbar(const Subject *user, const CrossbarUse *use) {
    if (!use)
        return;
    FOR_EACH (const CrossbarByte *, byte, use->bytes)
        NEED(user, byte->position / EXACT_GROUP_BYTES + 1, stage, exact_groups);
    if (use->columns.len)
        NEED(user, use->hash_group + 1, stage, hash_groups);
}

static void check_row(const Subject *user, uint32_t row) {
    NEED(user, MAX_SRAM_ROWS - row, stage, sram_rows);
}

// `first_column` is that of the row from which the IR counts these columns.
static void check_srams(const Subject *user, uint32_t row, uint32_t first_column, NumberList columns) {
    check_row(user, row);
    FOR_EACH (uint32_t, column, columns)
        NEED(user, FIRST_SRAM_COLUMN + MAX_SRAM_COLUMNS - first_column - column, stage, sram_columns);
}

static void check_match_srams(const Subject *user, const MemoryUse *use) {
    for (uint32_t i = 0; use && i < use->rows.len; i++)
        check_srams(user, use->rows.at[i]->row, 0, use->rows.at[i]->columns);
}

// Action tables and externs lie in logical rows, and a right side counts its columns from 0.
static void check_logical_rows(const Subject *user, const MemoryUse *use) {
    FOR_EACH (const MemoryRow *, row, use->rows)
        check_srams(user, row->row / 2, row->row % 2 * RIGHT_SIDE_COLUMN, row->columns);
}

static void check_map_columns(const Subject *user, MemoryRowList rows) {
    FOR_EACH (const MemoryRow *, row, rows)
        FOR_EACH (uint32_t, column, row->columns)
            NEED(user, MAX_MAP_RAM_COLUMNS - column, stage, map_ram_columns);
}

// Those of idle timers and colours, which go with no SRAM.
static void check_map_rams(const Subject *user, MemoryRowList rows) {
    check_map_columns(user, rows);
    FOR_EACH (const MemoryRow *, row, rows)
        check_row(user, row->row);
}

static void check_tcams(const Subject *user, const MatchLayout *match, StageTotals *totals) {
    NEED(user, ++totals->ternary_tables, stage, ternary_tables);
    FOR_EACH (const TcamWord *, word, match->tcam_words) {
        NEED(user, word->group + 1, stage, ternary_groups);
        if (word->nibble == NIBBLE_LOW || word->nibble == NIBBLE_HIGH)
            NEED(user, 2 * word->middle + 1, stage, ternary_groups);
    }
    for (uint32_t i = 0; match->memory && i < match->memory->rows.len; i++) {
        const MemoryRow *row = match->memory->rows.at[i];
        NEED(user, row->row + 1, stage, tcam_rows);
        FOR_EACH (uint32_t, column, row->columns)
            NEED(user, column + 1, stage, tcam_columns);
    }
}

static void check_match(const Subject *user, const MatchLayout *match, StageTotals *totals) {
    check_crossbar(user, match->crossbar);
    check_crossbar(user, match->proxy);
    if (match->kind == LOOKUP_TERNARY)
        check_tcams(user, match, totals);
    else
        check_match_srams(user, match->memory);
    check_match_srams(user, match->indirection);
    if (match->idle)
        check_map_rams(user, match->idle->rows);
    if (!match->gateway)
        return;
    NEED(user, ++totals->gateways, stage, gateways);
    check_crossbar(user, match->gateway->crossbar);
    check_match_srams(user, match->gateway->unit);
}

static void check_actions(const Subject *user, const ActionLayout *actions) {
    if (actions->table)
        check_logical_rows(user, actions->table->memory);
    FOR_EACH (const HashUnit *, unit, actions->hash_units) {
        NEED(user, unit->number + 1, stage, hash_distribution_units);
        check_crossbar(user, unit->crossbar);
    }
    NEED(user, actions->random_generator + 1, stage, random_generators);
}

// Each home row is an ALU. Colours that are addressed as statistics take a counter ALU for each of their
// rows.
static void check_extern(const Subject *user, const AttachedMemory *memory, StageTotals *totals) {
    check_crossbar(user, memory->crossbar);
    if (!memory->memory)
        return;
    check_logical_rows(user, memory->memory);
    check_map_columns(user, memory->memory->rows);
    check_map_rams(user, memory->memory->color_rows);
    uint32_t *alus = memory->unit->spec->kind == EXTERN_COUNTER ? &totals->counter_alus : &totals->meter_alus;
    FOR_EACH (const MemoryRow *, row, memory->memory->rows)
        *alus += row->is_home;
    if (memory->colors_by_stats)
        totals->counter_alus += memory->memory->color_rows.len;
    NEED(user, totals->counter_alus, stage, counter_alus);
    NEED(user, totals->meter_alus, stage, meter_alus);
}

void check_stage_capacity(Checker *checker) {
    StageTotals totals = {0};
    FOR_EACH (const LogicalTable *, logical, checker->pipe->placement->tables) {
        const Subject user = {checker, text_format("%s in stage %u", logical->name, logical->stage),
                              logical_pos(logical)};
        if (logical->stage != totals.stage)
            totals = (StageTotals){.stage = logical->stage};
        check_match(&user, logical->match, &totals);
        if (logical->actions)
            check_actions(&user, logical->actions);
        for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++)
            check_extern(&user, logical->attached->memories.at[i], &totals);
    }
}
