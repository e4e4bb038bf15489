// Exact tables: their possible layouts, their ways, and their place in a stage.
//
// Most are cuckoo hash tables of up to four ways. Layouts are enumerated by the number of ghost bits, the
// words of an entry and the entries in those words, and a wider one is kept only if it is denser. A table
// with a short key can instead be direct-mapped, with a place for every key in one way.
#include "exact.h"

enum {
    SELECT_COLUMNS = HASH_COLUMNS - FIRST_SELECT_COLUMN,
    MAX_SELECT_GHOSTS = 3,
    MAX_DIRECT_SELECT_GHOSTS = 6,
    EXTRA_WIDTHS = 3,
    MAX_MATCH_PAGES = 512,
    SAFE_LOAD_WORDS = SRAM_WORDS * 7 / 8, // up to this load, four ways find a place for every key
};

typedef struct {
    const ExactRequest *request;
    uint32_t pack, ways; // as the program demands, or 0

    ExactLayoutList layouts;
} Search;

static bool add_layout(Search *search, GhostChoice *choice, uint32_t width, uint32_t per_word,
                       bool is_direct_mapped) {
    const EntryShape shape = {choice->stored, search->request->overhead,
                              .picks_next = search->request->picks_next};
    if ((search->pack && per_word != search->pack) || per_word > search->request->most_per_word ||
        per_word > most_entries(&shape, width))
        return false;
    const HashedLookup *lookup = pack_entries(&shape, width, per_word);
    const uint32_t select_ghosts = choice->ghosts.len - MIN(choice->ghosts.len, SRAM_INDEX_BITS);
    if (lookup)
        PUSH(search->layouts, MAKE(ExactLayout, choice, lookup, width, per_word, 1U << select_ghosts,
                                   search->ways, .is_direct_mapped = is_direct_mapped,
                                   .must_hold_all = table_entry_count(search->request->key->table) > 0));
    return lookup;
}

static bool is_denser(const Search *search, uint32_t width, uint32_t per_word) {
    FOR_EACH (const ExactLayout *, known, search->layouts)
        if (!known->is_direct_mapped && known->width <= width &&
            known->per_word * width >= per_word * known->width)
            return false;
    return true;
}

// Of the narrowest width, every number of entries per word is kept, even a sparse one, since direct externs
// grow with the capacity.
static void add_cuckoo_layouts(Search *search, GhostChoice *choice, uint32_t depth_step) {
    uint32_t last_width = MAX_MATCH_WIDTH;
    for (uint32_t width = 1; width <= last_width; width++) {
        const bool is_first = !search->layouts.len;
        for (uint32_t per_word = WORD_ENTRIES * width; per_word; per_word--) {
            const uint32_t fewest_ways = depth_step > 1 ? 3 : 2;
            const uint64_t least = (uint64_t)depth_step * SRAM_WORDS * per_word * fewest_ways;
            if (is_first || (least < search->request->entries && is_denser(search, width, per_word)))
                add_layout(search, choice, width, per_word, false);
        }
        if (search->layouts.len)
            last_width = MIN(last_width, search->layouts.at[0]->width + EXTRA_WIDTHS);
    }
}

static void add_direct_mapped_layouts(Search *search) {
    const MatchKey *key = search->request->key;
    for (uint32_t stored = 0; stored <= 2; stored++) {
        const uint32_t ghosts = key->bits - MIN(key->bits, stored);
        if ((stored && ghosts < SRAM_INDEX_BITS) || ghosts > SRAM_INDEX_BITS + MAX_DIRECT_SELECT_GHOSTS)
            continue;
        add_layout(search, ghost_choice_new(key, ghosts), 1, 1U << stored, true);
    }
}

ExactLayoutList exact_layouts(const ExactRequest *request) {
    const MatchKey *key = request->key;
    const AnnotationList annotations = key->table->annotations;
    Search search = {
        request, annotation_value(annotations, "pack", 0), annotation_value(annotations, "ways", 0), {0}};
    if (table_entry_count(key->table) && search.ways < CUCKOO_WAYS)
        search.ways = 0;
    // The driver cannot mask a bit that is not stored.
    if (key->table->proxy_hash || annotation_value(annotations, "dynamic_table_key_masks", 0)) {
        GhostChoice *ghosts = key->table->proxy_hash ? proxy_ghost_choice(key) : ghost_choice_new(key, 0);
        add_cuckoo_layouts(&search, ghosts, 1);
        return search.layouts;
    }
    const uint32_t possible_ghosts = most_ghost_bits(key);
    const bool can_be_direct_mapped =
        request->may_be_direct_mapped && search.ways <= 1 && possible_ghosts == key->bits;
    // If a word has several entries that store no key, the assembler takes the columns after a way's index
    // for part of it. The driver would then look for a hash unit's inputs in the key, and refuse the program.
    const uint32_t most_ghosts = MIN(possible_ghosts, key->bits - 1);
    const bool must_be_direct_mapped = can_be_direct_mapped && !search.pack && key->bits <= SRAM_INDEX_BITS;
    for (uint32_t extra = 0; extra <= MAX_SELECT_GHOSTS && !must_be_direct_mapped; extra++)
        if (!extra || (most_ghosts >= SRAM_INDEX_BITS + extra && request->entries > 3U * SRAM_WORDS << extra))
            add_cuckoo_layouts(&search, ghost_choice_new(key, MIN(SRAM_INDEX_BITS + extra, most_ghosts)),
                               1U << extra);
    if (can_be_direct_mapped)
        add_direct_mapped_layouts(&search);
    return search.layouts;
}

// With four ways, cuckoo hashing fills almost every place. With fewer it fills half, provided that a key
// still has four places to choose from.
uint32_t exact_usable(const ExactLayout *layout, uint32_t depth) {
    const uint32_t places = depth * layout->per_word;
    if (layout->partitions)
        return (uint32_t)MIN((uint64_t)places * layout->partitions, INT32_MAX);
    if (layout->is_direct_mapped)
        return places * SRAM_WORDS;
    if (layout->ways || depth >= CUCKOO_WAYS)
        return places * (layout->must_hold_all ? SAFE_LOAD_WORDS : SRAM_WORDS);
    return depth > 1 && places >= CUCKOO_WAYS ? places * SRAM_WORDS / 2 : places;
}

// Whether so many units of depth can be cut into so many ways, each a power of two deep.
static bool makes_ways(uint32_t units, uint32_t ways) {
    return count_ones(units) <= ways && ways <= units;
}

uint32_t exact_depth(const ExactLayout *layout, uint32_t entries) {
    const uint32_t step = layout->depth_step;
    if (layout->is_direct_mapped)
        return step;
    if (layout->partitions)
        return div_up(entries, (uint64_t)layout->per_word * layout->partitions);
    const uint32_t fewest_units = step > 1 && !layout->ways ? CUCKOO_WAYS : 1;
    uint32_t units = MAX(fewest_units, div_up(entries, SRAM_WORDS * layout->per_word * step));
    while (exact_usable(layout, units * step) < entries || (layout->ways && !makes_ways(units, layout->ways)))
        units++;
    return units * step;
}

// If the program leaves the ways open: four whose depths are as even as can be, and small ones for what is
// left.
static NumberList open_way_depths(uint32_t units) {
    NumberList depths = {0};
    const uint32_t count = MIN(units, CUCKOO_WAYS), base = 1U << (bit_length(units / count) - 1);
    const uint32_t doubled = (units - count * base) / base;
    for (uint32_t way = 0; way < count; way++)
        PUSH(depths, way < doubled ? 2 * base : base);
    for (uint32_t size = base / 2; size; size /= 2)
        if (units % base & size)
            PUSH(depths, size);
    return depths;
}

// If the program sets the number of ways: starts from the fewest, and halves the deepest until there are
// enough.
static NumberList counted_way_depths(uint32_t units, uint32_t ways) {
    NumberList depths = {0};
    FOR_EACH_BIT (bit, units)
        INSERT(depths, 0, 1U << bit);
    while (depths.len < ways && depths.at[0] > 1) {
        const uint32_t half = depths.at[0] / 2;
        uint32_t place = 0;
        REMOVE_AT(depths, 0);
        while (place < depths.len && depths.at[place] > half)
            place++;
        INSERT(depths, place, half);
        INSERT(depths, place, half);
    }
    return depths;
}

// Returns how many select columns they take. Ways must share those that carry ghost bits.
static uint32_t make_ways(const ExactLayout *layout, uint32_t depth, HashWayList *ways) {
    const uint32_t units = depth / layout->depth_step;
    const NumberList depths = layout->ways ? counted_way_depths(units, layout->ways) : open_way_depths(units);
    uint32_t columns = 0;
    FOR_EACH (uint32_t, way_units, depths) {
        HashWay *way = MAKE(HashWay, .index_column = way_units_index % INDEX_SLICES * SRAM_INDEX_BITS,
                            .depth = way_units * layout->depth_step);
        way->select_bits = log2_up(way->depth);
        way->select_column = layout->depth_step > 1 ? 0 : MIN(columns, SELECT_COLUMNS - way->select_bits);
        columns = MAX(columns, way->select_column + way->select_bits);
        PUSH(*ways, way);
    }
    return columns;
}

Shortage add_way_hash(Crossbar *crossbar, const CrossbarNeed *need, uint32_t slices, uint32_t select_columns,
                      MatchLayout *match, ColumnMove *move) {
    ColumnMove moves[INDEX_SLICES * SELECT_COLUMNS];
    CrossbarRequest request = {need, ANY_HASH_GROUP, moves, 0};
    // With no select columns, there is only one place for them to try.
    const uint32_t step = select_columns ? select_columns : HASH_COLUMNS;
    for (uint32_t high = 0; high + select_columns <= SELECT_COLUMNS; high += step)
        for (uint32_t low = 0; low + slices <= INDEX_SLICES; low++)
            moves[request.move_count++] = (ColumnMove){FIRST_SELECT_COLUMN, low * SRAM_INDEX_BITS, high};
    *move = moves[0];
    return crossbar_add_moved(crossbar, request, &match->crossbar, move);
}

static Shortage add_hash(Crossbar *crossbar, const ExactLayout *layout, uint32_t depth, MatchLayout *match) {
    ColumnMove move;
    const uint32_t columns = make_ways(layout, depth, &match->hashed->ways);
    const uint32_t slices = MIN(match->hashed->ways.len, INDEX_SLICES);
    const Shortage shortage = add_way_hash(crossbar, way_hash(layout->ghost_choice, slices, columns), slices,
                                           columns, match, &move);
    if (shortage)
        return shortage;
    FOR_EACH (HashWay *, way, match->hashed->ways) {
        way->index_column += move.low;
        way->select_column += FIRST_SELECT_COLUMN + move.high;
    }
    return layout->ghost_choice->proxy ? proxy_add(crossbar, layout->ghost_choice, match) : NULL;
}

Shortage exact_add(Crossbar *crossbar, Memory *memory, const ExactLayout *layout, uint32_t depth,
                   MatchLayout *match) {
    if (depth > MAX_STAGE_SRAMS || depth * layout->per_word > MAX_MATCH_PAGES)
        return "SRAM";
    match->key = key_pieces(layout->ghost_choice->key);
    match->hashed = CLONE(HashedLookup, layout->lookup);
    match->memory = NEW(MemoryUse);
    const Shortage shortage = add_hash(crossbar, layout, depth, match);
    if (shortage)
        return shortage;
    return memory_add(memory, &(MemoryNeed){MEMORY_EXACT, depth, layout->width, .use = match->memory});
}
