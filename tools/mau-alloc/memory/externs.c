// Places counters, meters, registers and selectors, by backtracking over their ALUs.
//
// Each extern starts in the row of its ALU and overflows downwards. Only one user can overflow between two
// rows, so the choice of ALUs decides whether all fit. Idle timers then take the map RAMs that are left.
#include "grid.h"

enum {
    HOME_ROW_SEARCH_STEPS = 200,
    NO_BUS = IDLE_BUSES,
};

typedef struct {
    Needs needs;
    uint8_t homes[MAX_SRAM_ROWS], ends[MAX_SRAM_ROWS]; // the first and the last row of each
    uint32_t steps;
    Shortage shortage;
} Search;

// One bus serves all of a user's map RAMs in a half of the stage.
static bool take_idle_bus(Grid *grid, uint32_t row, uint8_t buses[2]) {
    const uint32_t half = row / (MAX_SRAM_ROWS / 2);
    if (buses[half] == NO_BUS && grid->idle_buses[half] < IDLE_BUSES)
        buses[half] = grid->idle_buses[half]++;
    return buses[half] != NO_BUS;
}

static uint32_t take_srams(Grid *grid, const MemoryNeed *need, uint32_t row, uint32_t count, bool is_home) {
    const uint32_t columns = highest_ones(grid->srams[row] >> RIGHT_SIDE_COLUMN & grid->map_rams[row], count);
    grid->srams[row] &= ~(columns << RIGHT_SIDE_COLUMN);
    grid->map_rams[row] &= ~columns;
    if (columns)
        add_share(grid, (RowShare){need, columns, .row = 2 * row + 1, .is_home = is_home});
    return count_ones(columns);
}

// Colours that are addressed as statistics take the bus of a counter ALU, in whose row they must lie.
static uint32_t take_colors(Grid *grid, const MemoryNeed *need, uint32_t row, uint32_t count,
                            uint8_t buses[2]) {
    const uint32_t columns = highest_ones(grid->map_rams[row], count);
    if (!columns)
        return 0;
    uint8_t bus = 0;
    if (need->colors_by_stats) {
        if (!((grid->alus & COUNTER_ROWS) >> row & 1))
            return 0;
        grid->alus &= ~(1U << row);
    } else {
        if (!take_idle_bus(grid, row, buses))
            return 0;
        bus = buses[row / (MAX_SRAM_ROWS / 2)];
    }
    grid->map_rams[row] &= ~columns;
    add_share(grid, (RowShare){need, columns, row, .bus = bus, .is_color = true});
    return count_ones(columns);
}

static bool has_output(const Memory *memory, const MemoryNeed *need) {
    for (uint32_t i = 0; i < memory->output_count; i++)
        if (memory->outputs[i] == need->unit)
            return true;
    return false;
}

static bool place_at(Grid *grid, const MemoryNeed *need, uint32_t home, uint8_t *end) {
    uint32_t srams = need->depth + 1, colors = need->color_map_rams;
    uint8_t buses[2] = {NO_BUS, NO_BUS};
    grid->alus &= ~(1U << home);
    if (has_output(grid->memory, need))
        grid->action_buses &= ~(1U << (2 * home + 1));
    for (uint32_t row = home;; row--) {
        const uint32_t taken = take_srams(grid, need, row, srams, row == home);
        srams -= taken;
        if (!srams)
            colors -= take_colors(grid, need, row, colors, buses);
        *end = (uint8_t)row;
        if (!srams && !colors)
            return true;
        if ((row == home && !taken) || !row || home - row == LONGEST_OVERFLOW ||
            grid->overflow_owners[row - 1])
            return false;
        grid->overflow_owners[row - 1] = EXTERN_OVERFLOW;
        grid->overflow_buses &= ~(1U << (2 * row - 1));
    }
}

// The lowest row that a selector's address reaches. It flows down to its action table, as far as the next
// selector or the end of the bus.
static uint32_t selector_floor(const Grid *grid, const Search *search, uint32_t home) {
    const bool is_split = grid->overflow_owners[MAX_SRAM_ROWS / 2 - 1] == NO_OVERFLOW_BUS;
    uint32_t floor = is_split && home >= MAX_SRAM_ROWS / 2 ? MAX_SRAM_ROWS / 2 : 0;
    for (uint32_t i = 0; i < search->needs.len; i++)
        if (search->needs.at[i]->kind == MEMORY_SELECTOR && search->homes[i] < home)
            floor = MAX(floor, search->homes[i] + 1U);
    return floor;
}

static bool place_selected_tables(Grid *grid, const Search *search) {
    const Needs tables = needs_of(grid->memory, 1U << MEMORY_ACTION);
    for (uint32_t i = 0; i < search->needs.len; i++) {
        const MemoryNeed *selector = search->needs.at[i];
        if (selector->kind != MEMORY_SELECTOR)
            continue;
        const uint32_t floor = selector_floor(grid, search, search->homes[i]);
        const uint32_t rows = (uint32_t)(low_mask(2 * search->homes[i] + 2) & ~low_mask(2 * floor));
        if (search->ends[i] < floor)
            return false;
        for (uint32_t k = 0; k < tables.len; k++)
            if (tables.at[k]->selection == selector->selection &&
                !(give_action_homes(grid, tables.at[k], rows) && grow_action_table(grid, tables.at[k], rows)))
                return false;
    }
    return true;
}

// Places the needs from `index` on, and tries each free ALU for that one.
static bool place_from(Grid *grid, Search *search, uint32_t index) {
    if (index == search->needs.len) {
        search->shortage = "SRAM rows below a selector";
        return place_selected_tables(grid, search);
    }
    const MemoryNeed *need = search->needs.at[index];
    const Grid start = *grid;
    const uint32_t alus = grid->alus & (need->kind == MEMORY_COUNTER ? COUNTER_ROWS : METER_ROWS);
    for (uint32_t home = MAX_SRAM_ROWS; home-- && search->steps < HOME_ROW_SEARCH_STEPS;) {
        if (!(alus >> home & 1))
            continue;
        search->steps++;
        search->homes[index] = (uint8_t)home;
        if (place_at(grid, need, home, &search->ends[index]) && place_from(grid, search, index + 1))
            return true;
        *grid = start;
    }
    return false;
}

Shortage place_externs(Grid *grid, bool smallest_first) {
    Search search = {.needs = needs_of(grid->memory, EXTERN_KINDS),
                     .shortage = "SRAM beside counter and meter ALUs"};
    uint32_t counters = 0, meters = 0;
    for (uint32_t i = 0; i < search.needs.len; i++) {
        const MemoryNeed *need = search.needs.at[i];
        counters += need->kind == MEMORY_COUNTER || need->colors_by_stats;
        meters += need->kind != MEMORY_COUNTER;
    }
    if (counters > count_ones(grid->alus & COUNTER_ROWS))
        return "counter ALUs";
    if (meters > count_ones(grid->alus & METER_ROWS))
        return "meter ALUs";
    for (uint32_t i = 0; smallest_first && i < search.needs.len / 2; i++) {
        const MemoryNeed *need = search.needs.at[i];
        search.needs.at[i] = search.needs.at[search.needs.len - 1 - i];
        search.needs.at[search.needs.len - 1 - i] = need;
    }
    return place_from(grid, &search, 0) ? NULL : search.shortage;
}

Shortage place_idle_timers(Grid *grid) {
    const Needs needs = needs_of(grid->memory, 1U << MEMORY_IDLE);
    for (uint32_t i = 0; i < needs.len; i++) {
        uint32_t left = needs.at[i]->depth;
        uint8_t buses[2] = {NO_BUS, NO_BUS};
        for (uint32_t row = 0; row < MAX_SRAM_ROWS && left; row++) {
            const uint32_t columns = lowest_ones(grid->map_rams[row], left);
            if (!columns || !take_idle_bus(grid, row, buses))
                continue;
            grid->map_rams[row] &= ~columns;
            left -= count_ones(columns);
            add_share(grid, (RowShare){needs.at[i], columns, row, .bus = buses[row / (MAX_SRAM_ROWS / 2)]});
        }
        if (left)
            return "map RAM";
    }
    return NULL;
}
