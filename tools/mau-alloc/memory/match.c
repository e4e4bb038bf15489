// Places what lookups need: TCAMs by first fit, and indirection tables, the SRAMs of exact tables and
// gateways by best fit. The words of a wide exact entry lie in different rows, but in the same columns.
#include "grid.h"

// A block is one TCAM for each word of the key, in adjacent rows of one column.
static bool place_tcam_block(Grid *grid, const MemoryNeed *need) {
    const uint32_t block = (uint32_t)low_mask(need->width);
    for (uint32_t column = 0; column < MAX_TCAM_COLUMNS; column++)
        FOR_EACH_BIT (start, grid->tcams[column]) {
            // At an odd row, the word that has no partner goes first.
            const bool is_rotated = need->is_paired && start % 2;
            if ((grid->tcams[column] >> start & block) != block || (is_rotated && need->width % 2 == 0))
                continue;
            grid->tcams[column] &= ~(block << start);
            for (uint32_t word = 0; word < need->width; word++)
                add_share(grid, (RowShare){need, .columns = 1U << column, .bus = column, .word = word,
                                           .row = start + (word + is_rotated) % need->width});
            return true;
        }
    return false;
}

static bool place_tcam_blocks(Grid *grid, const Needs *needs, bool takes_even_first) {
    for (uint32_t pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < needs->len; i++) {
            const MemoryNeed *need = needs->at[i];
            if ((takes_even_first && need->width % 2) != pass)
                continue;
            for (uint32_t block = 0; block < need->depth; block++)
                if (!place_tcam_block(grid, need))
                    return false;
        }
    return true;
}

Shortage place_tcams(Grid *grid) {
    const Needs needs = needs_of(grid->memory, 1U << MEMORY_TCAM);
    const Grid start = *grid;
    if (place_tcam_blocks(grid, &needs, false))
        return NULL;
    *grid = start;
    return place_tcam_blocks(grid, &needs, true) ? NULL : "adjacent TCAMs";
}

static uint32_t row_buses(uint32_t buses, uint32_t row) {
    return buses >> (2 * row) & 3;
}

static uint32_t take_bus(uint16_t *buses, uint32_t row) {
    const uint32_t bus = lowest_bit(row_buses(*buses, row));
    *buses &= ~(1U << (2 * row + bus));
    return bus;
}

// Indirection lies on the left. It goes in the fullest rows, to leave whole ones to exact tables.
static uint32_t indirection_row(const Grid *grid, uint32_t wanted) {
    uint32_t best = MAX_SRAM_ROWS, best_rank = 0;
    for (uint32_t row = 0; row < MAX_SRAM_ROWS; row++) {
        const uint32_t room = MIN(count_ones(grid->srams[row] & LEFT_SIDE), wanted);
        const uint32_t rank = 16 * room + 15 - count_ones(grid->srams[row]);
        if (row_buses(grid->indirection_buses, row) && (room || !wanted) && rank > best_rank) {
            best = row;
            best_rank = rank;
        }
    }
    return best;
}

Shortage place_indirections(Grid *grid) {
    const Needs needs = needs_of(grid->memory, 1U << MEMORY_INDIRECTION);
    for (uint32_t i = 0; i < needs.len; i++) {
        uint32_t left = needs.at[i]->depth;
        do {
            const uint32_t row = indirection_row(grid, left);
            if (row == MAX_SRAM_ROWS)
                return "indirection buses";
            const uint32_t columns = highest_ones(grid->srams[row] & LEFT_SIDE, left);
            const uint32_t bus = take_bus(&grid->indirection_buses, row);
            if (needs.at[i]->has_payload && left == needs.at[i]->depth)
                grid->payloads |= 1U << (2 * row + bus);
            grid->srams[row] &= ~columns;
            left -= count_ones(columns);
            add_share(grid, (RowShare){needs.at[i], columns, row, .bus = bus});
        } while (left);
    }
    return NULL;
}

// Rows for the words of a wide entry, and the columns that are free in them all.
typedef struct {
    uint32_t rows, columns;
    uint32_t spare; // all that is free in them
} RowRun;

// Higher is better: the most of the columns that are wanted, and then the fewest SRAMs to spare. 0 if there
// is no column.
static uint32_t run_score(uint32_t columns, uint32_t spare, uint32_t wanted) {
    return columns ? MIN(count_ones(columns), wanted) << 8 | (UINT8_MAX - spare) : 0;
}

static bool is_better_run(RowRun a, RowRun b, uint32_t wanted) {
    return run_score(a.columns, a.spare, wanted) > run_score(b.columns, b.spare, wanted);
}

// Adds the best of `rows` to the run. The result is empty if none has a column in common with it.
static RowRun with_best_row(const Grid *grid, RowRun run, uint32_t rows, uint32_t wanted) {
    uint32_t best = 0, most = 0;
    FOR_EACH_BIT (row, rows & ~run.rows) {
        const uint32_t score =
            run_score(run.columns & grid->srams[row], count_ones(grid->srams[row]), wanted);
        if (score > most) {
            best = (uint32_t)row;
            most = score;
        }
    }
    if (!most)
        return (RowRun){0};
    return (RowRun){run.rows | 1U << best, run.columns & grid->srams[best],
                    run.spare + count_ones(grid->srams[best])};
}

static RowRun best_run(const Grid *grid, uint32_t columns, uint32_t width, uint32_t wanted) {
    uint32_t rows = 0;
    for (uint32_t row = 0; row < MAX_SRAM_ROWS; row++)
        rows |= (uint32_t)(row_buses(grid->search_buses, row) && grid->srams[row] & columns) << row;
    RowRun best = {0};
    if (count_ones(rows) < width)
        return best;
    FOR_EACH_BIT (first, rows) {
        RowRun run = {1U << first, columns & grid->srams[first], count_ones(grid->srams[first])};
        for (uint32_t word = 1; word < width && run.columns; word++)
            run = with_best_row(grid, run, rows, wanted);
        if (is_better_run(run, best, wanted))
            best = run;
    }
    return best;
}

// Returns how many columns it gives.
static uint32_t give_run(Grid *grid, const MemoryNeed *need, RowRun run, uint32_t wanted) {
    const uint32_t columns = lowest_ones(run.columns, wanted);
    if (!columns)
        return 0;
    uint32_t word = need->width;
    FOR_EACH_BIT (row, run.rows) {
        const uint32_t bus = take_bus(&grid->search_buses, (uint32_t)row);
        grid->result_buses &= ~(1U << (2 * row + bus));
        grid->srams[row] &= ~columns;
        add_share(grid, (RowShare){need, columns, row, bus, .word = --word});
    }
    return count_ones(columns);
}

// An ATCAM's ways must lie in one priority chain. A row has two, each of five columns from an edge to the
// middle.
static bool place_partitions(Grid *grid, const MemoryNeed *need) {
    enum { LEFT_CHAIN = 0x07c, RIGHT_CHAIN = 0xf80 };
    for (uint32_t left = need->depth; left; left -= need->ways) {
        const RowRun a = best_run(grid, LEFT_CHAIN, need->width, need->ways);
        const RowRun b = best_run(grid, RIGHT_CHAIN, need->width, need->ways);
        const RowRun better = is_better_run(b, a, need->ways) ? b : a;
        if (give_run(grid, need, better, need->ways) < need->ways)
            return false;
    }
    return true;
}

Shortage place_exact_tables(Grid *grid) {
    const Needs partitioned = needs_of(grid->memory, 1U << MEMORY_ATCAM);
    const Needs needs = needs_of(grid->memory, 1U << MEMORY_EXACT);
    for (uint32_t i = 0; i < partitioned.len; i++)
        if (!place_partitions(grid, partitioned.at[i]))
            return "SRAM in one row";
    for (uint32_t i = 0; i < needs.len; i++)
        for (uint32_t left = needs.at[i]->depth, given; left; left -= given)
            if (!(given = give_run(grid, needs.at[i], best_run(grid, UINT16_MAX, needs.at[i]->width, left),
                                   left)))
                return "SRAM rows with a search bus";
    return NULL;
}

// Returns the bus that it gives, as a mask; 0 if there is none.
static uint32_t give_bus(Grid *grid, const MemoryNeed *need, uint32_t buses) {
    if (buses)
        add_share(grid, (RowShare){need, .row = lowest_bit(buses) / 2, .bus = lowest_bit(buses) % 2});
    return lowest_ones(buses, 1);
}

Shortage place_buses(Grid *grid) {
    const Needs results = needs_of(grid->memory, 1U << MEMORY_RESULT_BUS);
    const Needs gateways = needs_of(grid->memory, 1U << MEMORY_GATEWAY);
    for (uint32_t i = 0; i < results.len; i++) {
        const uint32_t buses = grid->result_buses & ~grid->payloads;
        if (!buses)
            return "result buses";
        grid->result_buses &= ~give_bus(grid, results.at[i], buses);
    }
    for (uint32_t searches = 2; searches--;)
        for (uint32_t i = 0; i < gateways.len; i++) {
            if (gateways.at[i]->searches != searches)
                continue;
            const uint32_t units = grid->gateways & (searches ? grid->search_buses : UINT16_MAX);
            if (!units)
                return grid->gateways ? "search buses" : "gateways";
            grid->gateways &= ~give_bus(grid, gateways.at[i], units);
        }
    return NULL;
}
