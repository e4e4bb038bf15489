// Allocates the action bus, greedily and at the least cost.
//
// It needs the bytes of a path that each size of ALU reads, and gives each a slot. The bus has eight slices
// of 16 bytes. Bytes travel to a slice in aligned blocks, which are larger in the higher slices, and every
// live byte of a block goes along, whether or not its slot is read. A `size` here is 0, 1 or 2, for slots of
// 8, 16 or 32 bits.
#include "program.h"

enum { SLICE_BYTES = 16, BUS_SLICES = MAX_ACTION_BUS_BYTES / SLICE_BYTES, WORD_SIZE = 2, LARGEST_BLOCK = 8 };

// The slices that each size of ALU can read, one bit each.
static const uint8_t READABLE[CONTAINER_SIZES] = {0x03, 0x3c, 0xff};
// The size of the slots in which each slice is driven.
static const uint8_t DRIVEN[BUS_SLICES] = {0, 1, 1, 1, 2, 2, 2, 2};
static const Shortage SHORTAGES[CONTAINER_SIZES] = {"8-bit action bus slots", "16-bit action bus slots",
                                                    "32-bit action bus slots"};

typedef struct {
    ActionBus *bus;
    BusMap *map;
    BusRoute source;           // with the first byte of the word
    Slots slots;               // `read` loses those that are served
    uint16_t sent[BUS_SLICES]; // the bytes that have gone to each slice, which each can do only once
} Router;

typedef struct {
    uint32_t start, size;
    uint32_t served, words; // the bytes that it brings for the size in hand, and for 32-bit ALUs
    uint32_t bytes;         // those that travel, or must read as zero
    uint32_t slice, to;
} Block;

static bool is_immediate(const Router *router) {
    return router->source.path == PATH_IMMEDIATE;
}

// For the immediate path, all the slices that are driven in slots of one size count as one.
static uint16_t *blocks_sent_to(Router *router, uint32_t slice) {
    return &router->sent[is_immediate(router) ? DRIVEN[slice] : slice];
}

static uint32_t least_block(const Router *router, uint32_t byte, uint32_t slice) {
    if (is_immediate(router))
        return DRIVEN[slice] == WORD_SIZE ? 4 : 2;
    // In a word, bytes 0 to 3 travel in blocks of 2 at least, bytes 4 to 7 of 4, and the rest of 8.
    const uint32_t by_place = 1U << (bit_length(byte | 2) - 1);
    return MAX(2U << DRIVEN[slice], by_place);
}

// A slot and its mask stay side by side.
static uint32_t slot_span(const Router *router, uint32_t size, uint32_t byte) {
    return 1U << (size + (router->slots.paired[size] >> byte & 1));
}

static Block block_at(const Router *router, uint32_t size, uint32_t byte, uint32_t bytes, uint32_t slice) {
    const Slots *slots = &router->slots;
    Block block = {.start = byte / bytes * bytes, .size = bytes, .slice = slice};
    const uint32_t mask = bit_run(block.start, bytes);
    block.served = slots->read[size] & mask;
    FOR_EACH_BIT (word_byte, slots->read[WORD_SIZE] & mask)
        block.words |= (uint32_t)(slot_span(router, WORD_SIZE, word_byte) <= bytes) << word_byte;
    // Only the immediate path's way to slice 0 can leave single bytes behind.
    const bool has_byte_enables = is_immediate(router) && !slice;
    block.bytes = block.served | block.words;
    if (!has_byte_enables)
        block.bytes |= slots->live & mask;
    return block;
}

// Lower is better. 32-bit ALUs should keep out of the slices that narrower ones can read. After that comes
// the least waste, and then the slices that suit the fewest other blocks.
static uint32_t block_cost(const Router *router, Block block, uint32_t size) {
    const uint32_t gain = count_ones(block.served) + (size == WORD_SIZE ? 0 : count_ones(block.words));
    const uint32_t waste = LARGEST_BLOCK + count_ones(block.bytes) - gain;
    uint32_t intrusion = 0;
    if (size == WORD_SIZE)
        intrusion = 2 * (READABLE[0] >> block.slice & 1) + (READABLE[1] >> block.slice & 1);
    const uint32_t fineness = is_immediate(router) ? DRIVEN[block.slice] : WORD_SIZE - DRIVEN[block.slice];
    // The fullest eight bytes, to keep whole ones for large blocks.
    const uint32_t room = 8 - count_ones(router->bus->octets[block.to / 8]);
    return intrusion << 24 | waste << 16 | (room == 8) << 12 | fineness << 8 | room;
}

// Tries each free place for the block in its slice, and keeps the cheapest in *best, at the cost *least.
static void try_slice(Router *router, Block block, uint32_t size, Block *best, uint32_t *least) {
    // Immediates keep their place within four bytes.
    const uint32_t step = is_immediate(router) ? 4 : block.size, first = block.slice * SLICE_BYTES;
    if (*blocks_sent_to(router, block.slice) & bit_run(block.start, block.size))
        return;
    for (block.to = first + block.start % step; block.to < first + SLICE_BYTES; block.to += step) {
        if (router->bus->octets[block.to / 8] >> (block.to % 8) & block.bytes >> block.start)
            continue;
        const uint32_t cost = block_cost(router, block, size);
        if (cost < *least) {
            *least = cost;
            *best = block;
        }
    }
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

static void serve(Router *router, uint32_t size, uint32_t bytes, uint32_t offset) {
    FOR_EACH_BIT (byte, bytes)
        router->map->at[size][router->source.source_byte + byte] = (uint8_t)(byte + offset);
    router->slots.read[size] &= ~bytes;
}

// Sends the block that holds the lowest slot of this size which is still to be served.
static bool send_next(Router *router, uint32_t size) {
    const uint32_t byte = lowest_bit(router->slots.read[size]);
    uint32_t least = UINT32_MAX;
    Block best;
    FOR_EACH_BIT (slice, READABLE[size]) {
        const uint32_t bytes = MAX(least_block(router, byte, slice), slot_span(router, size, byte));
        try_slice(router, block_at(router, size, byte, bytes, slice), size, &best, &least);
        if (bytes < 4 && router->slots.read[WORD_SIZE] >> byte & 1)
            try_slice(router, block_at(router, size, byte, 4, slice), size, &best, &least);
    }
    if (least == UINT32_MAX)
        return false;
    const uint32_t offset = best.to - best.start;
    router->bus->octets[best.to / 8] |= best.bytes >> best.start << (best.to % 8);
    *blocks_sent_to(router, best.slice) |= bit_run(best.start, best.size);
    add_routes(router, best.bytes & router->slots.live, offset);
    serve(router, size, best.served, offset);
    serve(router, WORD_SIZE, best.words, offset);
    return true;
}

static Shortage route(Router *router) {
    for (uint32_t size = 0; size < CONTAINER_SIZES; size++)
        while (router->slots.read[size])
            if (!send_next(router, size))
                return SHORTAGES[size];
    return NULL;
}

Shortage route_immediate(ActionBus *bus, Slots slots, BusMap *map) {
    return route(&(Router){bus, map, {.path = PATH_IMMEDIATE}, .slots = slots});
}

Shortage route_word(ActionBus *bus, Slots slots, uint32_t word, const Extern *unit, BusMap *map) {
    const BusRoute source = {unit ? PATH_RESULT : PATH_ENTRY, word * SRAM_WORD_BYTES, .unit = (Extern *)unit};
    return route(&(Router){bus, map, source, .slots = slots});
}
