// Routes the bytes of a path to slots of the action bus. They travel in aligned blocks, and every live byte
// of a block goes with it, whether the slots there are read or not.
#include "program.h"

typedef struct {
    uint32_t first, end;
} Region;

// Each region is driven in slots of one size. 32-bit ALUs can read all three.
static const Region REGIONS[SLOT_SIZES] = {{0, 32}, {32, 96}, {96, 128}};
static const Shortage SHORTAGES[SLOT_SIZES] = {"8-bit action bus slots", "16-bit action bus slots",
                                               "32-bit action bus slots"};

typedef struct {
    ActionBus *bus;
    BusMap *map;
    BusRoute source; // with the first byte of the word
    uint32_t live;
    uint8_t slices[WORD_BYTES]; // the 16-byte slices of the bus to which each byte has gone; once is the most
} Router;

typedef struct {
    uint32_t start, size;
    uint32_t bytes; // those of the word that travel, or must read as zero
} Block;

static uint32_t block_mask(Block block) {
    return bit_run(block.start, block.size);
}

// The fullest eight bytes that have room, to keep whole ones for large blocks.
static int32_t find_room(const Router *router, Block block, Region region) {
    int32_t best = -1;
    uint32_t best_taken = 0;
    for (uint32_t byte = region.first; byte < region.end; byte += block.size) {
        const uint32_t taken = router->bus->octets[byte / 8];
        bool is_free = !(taken >> byte % 8 & block.bytes >> block.start);
        FOR_EACH_BIT (source, block.bytes)
            is_free &= !(router->slices[source] >> byte / WORD_BYTES & 1);
        if (is_free && (best < 0 || count_ones(taken) > best_taken)) {
            best = (int32_t)byte;
            best_taken = count_ones(taken);
        }
    }
    return best;
}

// No route passes the end of a 32-bit slot.
static void add_routes(Router *router, uint32_t bytes, uint32_t offset) {
    while (bytes) {
        const uint32_t first = lowest_bit(bytes);
        BusRoute *route = CLONE(BusRoute, &router->source);
        route->source_byte += first;
        route->bus_byte = first + offset;
        route->bytes = MIN(lowest_bit(~(bytes >> first)), 4 - first % 4);
        PUSH(router->map->routes, route);
        bytes &= ~bit_run(first, route->bytes);
    }
}

// `sizes` has a bit for each size of slot that will be read there.
static bool send(Router *router, Block block, uint32_t region, uint32_t sizes) {
    const int32_t found = find_room(router, block, REGIONS[region]);
    if (found < 0)
        return false;
    const uint32_t offset = (uint32_t)found - block.start;
    router->bus->octets[found / 8] |= block.bytes >> block.start << found % 8;
    add_routes(router, block.bytes & router->live, offset);
    FOR_EACH_BIT (byte, block.bytes) {
        router->slices[byte] |= 1U << found / WORD_BYTES;
        FOR_EACH_BIT (size, sizes)
            router->map->at[size][router->source.source_byte + byte] = (uint8_t)(byte + offset);
    }
    return true;
}

// The immediate path's halves go their own ways, but keep their place within four bytes.
static bool send_halves(Router *router, uint32_t bytes, uint32_t region, bool keeps_together) {
    const uint32_t sizes = 1U << region | (keeps_together && region ? 4 : 0);
    if (!bytes || send(router, (Block){0, 4, bytes}, region, sizes))
        return true;
    return !keeps_together && bytes & 3 && bytes & 12 &&
           send(router, (Block){0, 4, bytes & 3}, region, sizes) &&
           send(router, (Block){0, 4, bytes & 12}, region, sizes);
}

Shortage route_immediate(ActionBus *bus, Slots slots, BusMap *map) {
    Router router = {bus, map, {.path = PATH_IMMEDIATE}, .live = slots.live};
    if (!send_halves(&router, slots.read[0], 0, false))
        return SHORTAGES[0];
    if (slots.read[2] && slots.read[0] == slots.read[2] && map->at[0][2] == map->at[0][0] + 2) {
        memcpy(map->at[2], map->at[0], 4);
        slots.read[2] = 0;
    }
    if (slots.read[2] && slots.read[1] != slots.read[2] && send(&router, (Block){0, 4, slots.read[2]}, 2, 4))
        slots.read[2] = 0;
    if (!send_halves(&router, slots.read[1] | slots.read[2], 1,
                     slots.read[2] || slots.paired & slots.read[1]))
        return SHORTAGES[slots.read[2] ? 2 : 1];
    return NULL;
}

static Block with_mates(const Router *router, Block block, uint32_t read) {
    block.bytes = read & block_mask(block) ? (read | router->live) & block_mask(block) : 0;
    return block;
}

// Returns the bytes of `words` that came along whole.
static uint32_t whole_words(uint32_t words, Block block) {
    uint32_t whole = 0;
    for (uint32_t byte = block.start; byte < block.start + block.size && block.size >= 4; byte += 4)
        whole |= ((block.bytes & words) >> byte & 0xf) == 0xf ? 0xfU << byte : 0;
    return whole;
}

static void serve_words(Router *router, uint32_t bytes, uint32_t size) {
    FOR_EACH_BIT (byte, bytes)
        router->map->at[2][router->source.source_byte + byte] =
            router->map->at[size][router->source.source_byte + byte];
}

// Takes from *words those that the blocks can serve as well.
static bool send_blocks(Router *router, const Block *blocks, uint32_t size, uint32_t read, uint32_t *words) {
    for (; blocks->size; blocks++) {
        if (!(read & block_mask(*blocks)))
            continue;
        const Block block = with_mates(router, *blocks, size ? read | *words : read);
        if (!send(router, block, size, 1U << size))
            return false;
        serve_words(router, whole_words(*words, block), size);
        *words &= ~whole_words(*words, block);
    }
    return true;
}

static bool send_words(Router *router, uint32_t words) {
    for (uint32_t start = 0; start < WORD_BYTES; start += 8) {
        const Block block = with_mates(router, (Block){start, 8, 0}, words);
        if (block.bytes && !send(router, block, 2, 4) && !send(router, block, 1, 4))
            return false;
    }
    return true;
}

Shortage route_word(ActionBus *bus, Slots slots, uint32_t word, const Extern *unit, BusMap *map) {
    static const Block bytes[] = {{8, 8, 0}, {4, 4, 0}, {0, 2, 0}, {2, 2, 0}, {0}};
    static const Block halves[] = {{8, 8, 0}, {4, 4, 0}, {0, 4, 0}, {0}};
    const BusRoute source = {unit ? PATH_RESULT : PATH_ENTRY, word * WORD_BYTES, .unit = (Extern *)unit};
    Router router = {bus, map, source, .live = slots.live};
    // A 32-bit slot and its mask must stay side by side.
    const uint32_t paired = slots.read[2] & slots.paired;
    uint32_t words = slots.read[2] & ~paired;
    if (!send_blocks(&router, bytes, 0, slots.read[0], &words))
        return SHORTAGES[0];
    if (!send_blocks(&router, halves, 1, slots.read[1], &words))
        return SHORTAGES[1];
    return send_words(&router, words | paired) ? NULL : SHORTAGES[2];
}
