// Allocates the exact crossbar and the hash for one need.
//
// For each way to move the need's columns, and each hash group, it finds the hash tables that could drive
// those columns and has bytes.c place the bytes in them. The cheapest choice wins. Joining a hash group that
// is in use is cheaper than opening another.
#include "need.h"

enum {
    ALL_TABLES = (1 << MAX_HASH_TABLES) - 1,
    DISTRIBUTION_COLUMNS = 48,
    FRESH_GROUP_COST = 24,
    CROWDED_DISTRIBUTION_COST = 200
};

typedef struct {
    BytePlaces places;
    uint32_t group;
    ColumnMove move;
} Choice;

static uint64_t moved_columns(uint64_t columns, ColumnMove move) {
    return (columns & low_mask(move.split)) << move.low | (columns & ~low_mask(move.split)) << move.high;
}

static uint32_t moved_column(uint32_t column, ColumnMove move) {
    return column + (column < move.split ? move.low : move.high);
}

// The hash tables that can drive `columns` for the group. A table is ruled out if it drives one of them
// already, if it would add to the columns `kept` for the group's other users, or if another group that has it
// reads one of them.
static uint32_t usable_tables(const Crossbar *crossbar, const HashGroup *group, uint64_t columns,
                              uint64_t kept) {
    uint32_t tables = 0;
    for (uint32_t table = 0; table < MAX_HASH_TABLES; table++) {
        const bool is_joined = group->tables >> table & 1;
        if (crossbar->driven[table] & columns) {
            if (is_joined)
                return 0;
        } else if (is_joined || !(crossbar->driven[table] & kept)) {
            tables |= 1U << table;
        }
    }
    for (const HashGroup *other = crossbar->groups; other < crossbar->groups + MAX_HASH_GROUPS; other++)
        if (other->columns & columns)
            tables &= ~other->tables;
    return tables;
}

static void try_group(const ByteSearch *search, const CrossbarRequest *request, Choice trial, Choice *best) {
    const HashGroup *group = &search->crossbar->groups[trial.group];
    const uint64_t columns = moved_columns(search->need->read, trial.move);
    uint64_t kept = group->columns;
    if (request->hash_group != trial.group)
        kept |= group->reserved;
    if (columns & kept)
        return;
    const uint32_t tables = usable_tables(search->crossbar, group, columns, kept);
    if (!tables || !place_bytes(search, tables, group->tables, &trial.places))
        return;
    if (!group->columns)
        trial.places.cost += FRESH_GROUP_COST;
    else if (request->hash_group == DISTRIBUTION_HASH_GROUP &&
             group->columns & low_mask(DISTRIBUTION_COLUMNS))
        trial.places.cost += CROWDED_DISTRIBUTION_COST;
    if (trial.places.cost < best->places.cost)
        *best = trial;
}

static void try_move(const ByteSearch *search, const CrossbarRequest *request, ColumnMove move,
                     Choice *best) {
    if (request->hash_group < MAX_HASH_GROUPS) {
        try_group(search, request, (Choice){.group = request->hash_group, .move = move}, best);
        return;
    }
    // Groups are taken in order, and all the free ones are alike.
    for (uint32_t group = 0; group < search->crossbar->counts->hash_groups; group++) {
        try_group(search, request, (Choice){.group = group, .move = move}, best);
        if (!search->crossbar->groups[group].columns)
            break;
    }
}

static CrossbarUse *make_use(const CrossbarNeed *need, const Choice *choice) {
    CrossbarUse *use = MAKE(CrossbarUse, .hash_group = choice->group);
    FOR_EACH (NeedByte, byte, need->bytes) {
        const uint32_t position = choice->places.positions[byte_index];
        PUSH(use->bytes, MAKE(CrossbarByte, .container = byte.id >> 2, .byte = byte.id % 4, .mask = byte.mask,
                              .position = position));
        if (byte.bundle == FIRST_BUNDLE)
            use->group = position / EXACT_GROUP_BYTES;
    }
    FOR_EACH (const HashRun *, run, need->runs)
        PUSH(use->runs,
             MAKE(HashRun, .column = moved_column(run->column, choice->move), .value = run->value));
    FOR_EACH_BIT (column, need->driven)
        PUSH(use->columns, MAKE(HashColumn, .column = moved_column((uint32_t)column, choice->move),
                                .masks = need->masks[column]));
    return use;
}

static void take(Crossbar *crossbar, const CrossbarRequest *request, const Choice *choice) {
    const CrossbarNeed *need = request->need;
    FOR_EACH (NeedByte, byte, need->bytes)
        crossbar->exact[choice->places.positions[byte_index]] = byte.id;
    if (!need->read)
        return;
    FOR_EACH_BIT (table, choice->places.tables)
        crossbar->driven[table] |= moved_columns(need->driven, choice->move);
    HashGroup *group = &crossbar->groups[choice->group];
    group->tables |= choice->places.tables;
    group->columns |= moved_columns(need->read, choice->move);
    group->seed |= moved_columns(need->seed, choice->move);
    if (request->hash_group == DISTRIBUTION_HASH_GROUP)
        group->reserved = low_mask(DISTRIBUTION_COLUMNS);
}

Shortage crossbar_add_moved(Crossbar *crossbar, CrossbarRequest request, CrossbarUse **use,
                            ColumnMove *move) {
    ByteSearch search;
    Choice best = {0};
    if (request.need->bytes.len > MAX_EXACT_BYTES)
        return "exact crossbar bytes";
    byte_search_start(&search, crossbar, request.need);
    if (request.need->read) {
        best.places.cost = UINT32_MAX;
        for (uint32_t i = 0; i < request.move_count; i++) {
            try_move(&search, &request, request.moves[i], &best);
            if (best.places.cost != UINT32_MAX && crossbar->groups[best.group].columns)
                break;
        }
        if (best.places.cost == UINT32_MAX)
            return place_bytes(&search, ALL_TABLES, 0, &best.places) ? "hash bits" : "exact crossbar bytes";
    } else if (!place_bytes(&search, ALL_TABLES, 0, &best.places)) {
        return "exact crossbar bytes";
    }
    take(crossbar, &request, &best);
    *use = make_use(request.need, &best);
    *move = best.move;
    return NULL;
}

Shortage crossbar_add(Crossbar *crossbar, const CrossbarNeed *need, uint32_t hash_group, CrossbarUse **use) {
    ColumnMove move = {0};
    return crossbar_add_moved(crossbar, (CrossbarRequest){need, hash_group, &move, 1}, use, &move);
}

void crossbar_finish(const Crossbar *crossbar, CrossbarUse *use) {
    if (!use->columns.len)
        return;
    use->hash_tables = crossbar->groups[use->hash_group].tables;
    use->seed = crossbar->groups[use->hash_group].seed;
}
