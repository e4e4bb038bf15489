// Lays out all the memories of a stage, greedily, with a few retries in other orders.
//
// It needs the stage's list of needs, and gives each its rows, columns and buses. The most constrained go
// first: TCAMs, externs, idle timers, indirection, then exact tables and action tables in each of three
// orders, and last gateways.
#include "grid.h"
#include "pipefit/chip.h"

enum { ALL_LOGICAL_ROWS = UINT16_MAX };

static bool is_extern(const MemoryNeed *need) {
    return EXTERN_KINDS >> need->kind & 1;
}

Shortage memory_add(Memory *memory, const MemoryNeed *need) {
    if (memory->count == MAX_MEMORY_NEEDS)
        return "logical tables";
    memory->needs[memory->count++] = CLONE(MemoryNeed, need);
    if (is_extern(need)) {
        memory->used.srams += need->depth + 1;
        memory->used.map_rams += need->depth + 1 + need->color_map_rams;
    } else if (need->kind == MEMORY_TCAM) {
        memory->used.tcams += need->depth * need->width;
    } else if (need->kind == MEMORY_IDLE) {
        memory->used.map_rams += need->depth;
    } else {
        memory->used.srams += need->depth * need->width;
    }
    return NULL;
}

Shortage memory_add_output(Memory *memory, const Extern *unit) {
    if (list_index_of(memory->outputs, memory->output_count, unit) >= 0)
        return NULL;
    if (memory->output_count == MAX_METER_ALUS)
        return "meter ALUs";
    memory->outputs[memory->output_count++] = unit;
    return NULL;
}

static MemoryCount capacity(const Chip *chip) {
    const ChipStage *stage = chip->stage;
    return (MemoryCount){stage_srams(stage), stage_tcams(stage), stage_map_rams(stage)};
}

MemoryCount memory_room(const Memory *memory, const Chip *chip) {
    const MemoryCount all = capacity(chip), used = memory->used;
    return (MemoryCount){all.srams - used.srams, all.tcams - used.tcams, all.map_rams - used.map_rams};
}

Needs needs_of(const Memory *memory, uint32_t kinds) {
    Needs needs;
    needs.len = 0;
    for (uint32_t i = 0; i < memory->count; i++) {
        const MemoryNeed *need = memory->needs[i];
        if (!(kinds >> need->kind & 1))
            continue;
        uint32_t place = needs.len++;
        for (; place; place--) {
            const MemoryNeed *other = needs.at[place - 1];
            if (other->width > need->width || (other->width == need->width && other->depth >= need->depth))
                break;
            needs.at[place] = other;
        }
        needs.at[place] = need;
    }
    return needs;
}

bool fits_better(uint32_t room, uint32_t other, uint32_t wanted) {
    if (other < wanted)
        return room > other;
    return room >= wanted && room < other;
}

// A variant of a chip with fewer rows lacks the lowest, and with fewer columns the leftmost.
static Grid empty_grid(const Memory *memory, const Chip *chip, RowShare *shares) {
    const ChipStage *stage = chip->stage;
    const uint32_t rows = stage->sram_rows;
    const uint16_t buses = (uint16_t)highest_ones(UINT16_MAX, 2 * rows);
    Grid grid = {.memory = memory, .shares = shares};
    grid.search_buses = grid.result_buses = grid.indirection_buses = grid.action_buses = buses;
    grid.overflow_buses = buses;
    grid.gateways = (uint16_t)highest_ones(buses, stage->gateways);
    grid.alus = (uint8_t)(highest_ones(COUNTER_ROWS, stage->counter_alus) |
                          highest_ones(METER_ROWS, stage->meter_alus));
    for (uint32_t row = MAX_SRAM_ROWS - rows; row < MAX_SRAM_ROWS; row++) {
        grid.srams[row] = (uint16_t)highest_ones(LEFT_SIDE | RIGHT_SIDE, stage->sram_columns);
        grid.map_rams[row] = (uint16_t)highest_ones(RIGHT_SIDE >> RIGHT_SIDE_COLUMN, stage->map_ram_columns);
    }
    for (uint32_t column = 0; column < stage->tcam_columns; column++)
        grid.tcams[column] = (uint16_t)low_mask(stage->tcam_rows);
    if (stage->has_split_overflow)
        grid.overflow_owners[MAX_SRAM_ROWS / 2 - 1] = NO_OVERFLOW_BUS;
    return grid;
}

// Whether a selector of this stage indexes the action table, which is then placed with it.
static bool is_selected(const Memory *memory, const MemoryNeed *table) {
    for (uint32_t i = 0; i < memory->count && table->selection; i++)
        if (memory->needs[i]->kind == MEMORY_SELECTOR && memory->needs[i]->selection == table->selection)
            return true;
    return false;
}

typedef bool (*ActionStep)(Grid *grid, const MemoryNeed *need, uint32_t rows);

static Shortage for_actions(Grid *grid, ActionStep step) {
    const Needs needs = needs_of(grid->memory, 1U << MEMORY_ACTION);
    for (uint32_t i = 0; i < needs.len; i++)
        if (!is_selected(grid->memory, needs.at[i]) && !step(grid, needs.at[i], ALL_LOGICAL_ROWS))
            return "SRAM rows with a bus for action data";
    return NULL;
}

// Exact tables want whole columns, and action tables many rows, so either may have to go first.
static Shortage place_tables(Grid *grid, uint32_t steps_before_matches) {
    static const ActionStep steps[] = {give_action_homes, grow_action_table};
    Shortage shortage = NULL;
    for (uint32_t step = 0; step <= COUNT_OF(steps) && !shortage; step++) {
        if (step == steps_before_matches)
            shortage = place_exact_tables(grid);
        if (step < COUNT_OF(steps) && !shortage)
            shortage = for_actions(grid, steps[step]);
    }
    return shortage ? shortage : place_buses(grid);
}

static Shortage place_srams(Grid *grid, bool smallest_first) {
    Shortage shortage = place_externs(grid, smallest_first);
    if (shortage || (shortage = place_idle_timers(grid)) || (shortage = place_indirections(grid)))
        return shortage;
    const Grid start = *grid;
    for (uint32_t steps_before_matches = 0; steps_before_matches <= 2; steps_before_matches++) {
        *grid = start;
        if (!(shortage = place_tables(grid, steps_before_matches)))
            break;
    }
    return shortage;
}

static Shortage lay_out(Grid *grid, const Chip *chip) {
    const MemoryCount all = capacity(chip), used = grid->memory->used;
    if (used.tcams > all.tcams)
        return "TCAM";
    if (used.srams > all.srams)
        return "SRAM";
    if (used.map_rams > all.map_rams)
        return "map RAM";
    if (needs_of(grid->memory, 1U << MEMORY_TCAM).len > chip->stage->ternary_tables)
        return "ternary tables";
    const Shortage shortage = place_tcams(grid);
    if (shortage)
        return shortage;
    const Grid start = *grid;
    if (!place_srams(grid, false))
        return NULL;
    *grid = start;
    return place_srams(grid, true);
}

Shortage memory_check(const Memory *memory, const Chip *chip) {
    RowShare shares[MAX_ROW_SHARES];
    Grid grid = empty_grid(memory, chip, shares);
    return lay_out(&grid, chip);
}

static int compare_action_rows(const void *left, const void *right) {
    const MemoryRow *a = *(MemoryRow *const *)left, *b = *(MemoryRow *const *)right;
    if (a->word != b->word)
        return COMPARE(a->word, b->word);
    return COMPARE(b->row, a->row);
}

// The low bits of a wide entry's VPN tell its width.
static void number_action_pages(const MemoryNeed *need) {
    SORT(need->use->rows, compare_action_rows);
    const uint32_t period = 1U << log2_up(need->width);
    uint32_t count = 0;
    FOR_EACH (MemoryRow *, row, need->use->rows)
        for (uint32_t i = 0; i < row->columns.len; i++)
            PUSH(row->vpns, count++ % need->depth * period + (period - 1) / 2);
}

// The VPNs of an extern that has two ALUs. Each has a spare bank, and both of those bear the number that
// follows the last page.
static void number_shared_pages(const RowShare *shares, const RowShare *given, MemoryRow *row) {
    const MemoryNeed *need = given->need;
    uint32_t page = 0;
    for (const RowShare *earlier = shares; earlier < given; earlier++)
        if (earlier->need == need && earlier->is_color == given->is_color)
            page += count_ones(earlier->columns);
    for (uint32_t i = 0; i < row->columns.len; i++, page++) {
        if (given->is_color)
            PUSH(row->vpns, need->first_page / COLORS_PER_WORD + page);
        else if (page < need->depth)
            PUSH(row->vpns, need->first_page + page);
        else
            PUSH(row->vpns, need->all_pages);
    }
}

void memory_finish(const Memory *memory, const Chip *chip) {
    RowShare shares[MAX_ROW_SHARES];
    Grid grid = empty_grid(memory, chip, shares);
    if (lay_out(&grid, chip))
        diag_fault("a stage's memories no longer fit");
    for (uint32_t i = 0; i < memory->count; i++)
        *memory->needs[i]->use = (MemoryUse){0};
    for (const RowShare *given = shares; given < shares + grid.share_count; given++) {
        MemoryRow *row = MAKE(MemoryRow, .row = given->row, .bus = given->bus, .word = given->word,
                              .is_home = given->is_home);
        FOR_EACH_BIT (column, given->columns)
            PUSH(row->columns, (uint32_t)column);
        if (given->need->depth < given->need->all_pages)
            number_shared_pages(shares, given, row);
        MemoryRowList *rows = given->is_color ? &given->need->use->color_rows : &given->need->use->rows;
        PUSH(*rows, row);
    }
    for (uint32_t i = 0; i < memory->count; i++)
        if (memory->needs[i]->kind == MEMORY_ACTION)
            number_action_pages(memory->needs[i]);
}
