// Places action tables, by best fit.
//
// Each logical row has an action bus, which makes it the home row of one word of one table, and an overflow
// bus, by which its SRAMs can join the nearest home above. A word may have several homes.
#include "grid.h"

typedef struct {
    Grid *grid;
    const MemoryNeed *need;
    uint32_t word;
    uint32_t rows; // the logical rows that it may still take
    uint32_t homes;
    uint32_t left;
    uint16_t name; // as an owner of overflow buses
} WordPlacer;

static uint32_t free_columns(const Grid *grid, uint32_t row) {
    return row % 2 ? grid->srams[row / 2] >> RIGHT_SIDE_COLUMN : grid->srams[row / 2] & LEFT_SIDE;
}

static uint32_t take_columns(Grid *grid, uint32_t row, uint32_t count) {
    const uint32_t columns = highest_ones(free_columns(grid, row), count);
    grid->srams[row / 2] &= ~(columns << (row % 2 * RIGHT_SIDE_COLUMN));
    return columns;
}

// Of `rows`, the one whose free SRAMs best fit so many. MAX_LOGICAL_ROWS if none has any.
static uint32_t best_row(const Grid *grid, uint32_t rows, uint32_t wanted) {
    uint32_t best = MAX_LOGICAL_ROWS, best_room = 0;
    for (uint32_t row = MAX_LOGICAL_ROWS; row--;) {
        const uint32_t room = count_ones(free_columns(grid, row));
        if (rows >> row & 1 && fits_better(room, best_room, wanted)) {
            best = row;
            best_room = room;
        }
    }
    return best;
}

static void take_home(Grid *grid, const MemoryNeed *need, uint32_t word, uint32_t row, uint32_t count) {
    grid->action_buses &= ~(1U << row);
    add_share(grid, (RowShare){need, take_columns(grid, row, count), row, .word = word, .is_home = true});
}

bool give_action_homes(Grid *grid, const MemoryNeed *need, uint32_t rows) {
    for (uint32_t word = 0; word < need->width; word++) {
        const uint32_t row = best_row(grid, rows & grid->action_buses, need->depth);
        if (row == MAX_LOGICAL_ROWS)
            return false;
        take_home(grid, need, word, row, 1);
    }
    return true;
}

// The rows whose SRAMs could overflow to one of the word's homes.
static uint32_t overflow_rows(const WordPlacer *placer) {
    uint32_t rows = 0;
    FOR_EACH_BIT (home, placer->homes) {
        const uint32_t top = (uint32_t)home / 2;
        if (home % 2)
            rows |= 1U << (home - 1);
        for (uint32_t row = top; row-- && top - row <= LONGEST_OVERFLOW;) {
            if (placer->grid->overflow_owners[row] && placer->grid->overflow_owners[row] != placer->name)
                break;
            rows |= 3U << (2 * row);
        }
    }
    return rows & placer->rows & placer->grid->overflow_buses;
}

static uint32_t home_above(const WordPlacer *placer, uint32_t row) {
    return lowest_bit(placer->homes & ~low_mask(row));
}

// Takes SRAMs in the one of `rows` that is nearest to a home, which spends the fewest overflow buses.
static bool overflow(WordPlacer *placer, uint32_t rows) {
    Grid *grid = placer->grid;
    uint32_t best = MAX_LOGICAL_ROWS;
    FOR_EACH_BIT (row, rows & overflow_rows(placer))
        if (free_columns(grid, (uint32_t)row) &&
            (best == MAX_LOGICAL_ROWS ||
             home_above(placer, (uint32_t)row) - row < home_above(placer, best) - best))
            best = (uint32_t)row;
    if (best == MAX_LOGICAL_ROWS)
        return false;
    for (uint32_t row = best / 2; row < home_above(placer, best) / 2; row++)
        grid->overflow_owners[row] = placer->name;
    grid->overflow_buses &= ~(1U << best);
    placer->rows &= ~(1U << best);
    placer->left -=
        count_ones(add_share(grid, (RowShare){placer->need, take_columns(grid, best, placer->left), best,
                                              .word = placer->word})
                       ->columns);
    return true;
}

static bool add_home(WordPlacer *placer) {
    Grid *grid = placer->grid;
    const uint32_t row = best_row(grid, placer->rows & grid->action_buses, placer->left);
    if (row == MAX_LOGICAL_ROWS)
        return false;
    take_home(grid, placer->need, placer->word, row, placer->left);
    placer->left -= count_ones(grid->shares[grid->share_count - 1].columns);
    placer->homes |= 1U << row;
    placer->rows &= ~(1U << row);
    return true;
}

// Rows that can no longer be anyone's home go first, since only overflow reaches them.
static bool grow_word(Grid *grid, RowShare *home, uint32_t rows) {
    home->columns |= take_columns(grid, home->row, home->need->depth - 1);
    WordPlacer placer = {grid,
                         home->need,
                         home->word,
                         .rows = rows & ~(1U << home->row),
                         .homes = 1U << home->row,
                         .left = home->need->depth - count_ones(home->columns),
                         .name = (uint16_t)(home - grid->shares + 1)};
    while (placer.left)
        if (!overflow(&placer, ~(uint32_t)grid->action_buses) && !add_home(&placer))
            return false;
    return true;
}

bool grow_action_table(Grid *grid, const MemoryNeed *need, uint32_t rows) {
    const uint32_t count = grid->share_count;
    for (RowShare *home = grid->shares; home < grid->shares + count; home++)
        if (home->need == need && !grow_word(grid, home, rows))
            return false;
    return true;
}
