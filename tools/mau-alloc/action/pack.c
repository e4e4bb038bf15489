// Packs a table's parameters and constants into its action table entry and its immediates, by best fit in
// decreasing order of size.
//
// It needs each instruction's need for a slot, and gives one format for each size of entry that saves
// immediate bits. Each action has a format of its own. But the table drives every bus slot that any of its
// actions reads, so the actions try to use the same slots.
#include "program.h"

enum { LEAST_ENTRY_BITS = 8, MAX_SPAN = 64, FAIR_BYTE_SLOTS = 16 };

typedef enum {
    STYLE_FEWEST_SLOTS, // takes as little of the action bus as it can
    STYLE_DENSE,        // takes as few bits as it can
    STYLE_FIRST_FIT     // takes the first position, as phv-alloc did when it made sure that the data fits
} Style;

typedef struct {
    const PackingJob *job;
    struct Packing *packing;
    uint32_t entry_bits, immediate_bits;
    Style style;
    Image entry, immediate;
} Packer;

// Roughly how much room the need takes, in half bits. One that can be rotated freely takes only its own bits.
static uint32_t footprint(const SlotNeed *need) {
    const DataPart *last = LAST(need->parts);
    if (need->instruction->first->rotation_step != 1)
        return 2 * need->span;
    return 2 * (last->offset + last->value->width - need->parts.at[0]->offset) - 1;
}

// The bus bytes that the need would add, if it lay at this byte of the path.
static uint32_t bus_cost(const Slots *slots, const SlotNeed *need, uint32_t byte) {
    const uint32_t size = slot_size_index(need->width),
                   bytes = bit_run(byte % SRAM_WORD_BYTES, need->span / 8);
    const uint32_t others = slots->read[0] | slots->read[1] | slots->read[2];
    uint32_t cost = count_ones(bytes & ~slots->read[size]) * (bytes & others ? 3 : 2);
    // The higher a byte lies in its word, the more others it drags into the scarce 8-bit slots.
    if (!size && cost)
        cost += byte % SRAM_WORD_BYTES / 4;
    return cost;
}

// Bytes gather at the bottom of an entry, and wider slots at the top.
static uint32_t entry_cost(const Packer *packer, const SlotNeed *need, SlotPosition position, SlotFit fit) {
    if (packer->style == STYLE_DENSE)
        return fit.top;
    const uint32_t byte = position.start / 8;
    const uint32_t cost =
        bus_cost(&packer->packing->entry_slots[byte / SRAM_WORD_BYTES], need, byte) + 2 * fit.fresh;
    const uint32_t distance = need->width == 8 ? fit.top : MAX_ENTRY_BITS - fit.top;
    return cost * 2 * MAX_ENTRY_BITS + distance;
}

// Lower is better: the fewest immediate bits, then the least of the bus, then the lowest place.
static uint32_t immediate_cost(const Packer *packer, const SlotNeed *need, SlotPosition position,
                               SlotFit fit) {
    uint32_t cost = 0;
    if (packer->style != STYLE_DENSE)
        cost = bus_cost(&packer->packing->immediate_slots, need, position.start / 8);
    return (MAX(fit.top, packer->immediate_bits) * 64 + cost) * 64 + fit.top;
}

static bool best_position(const Packer *packer, const SlotNeed *need, const uint64_t *codes, DataPath path,
                          SlotPosition *best, SlotFit *best_fit) {
    const Image image = path == PATH_ENTRY ? packer->entry : packer->immediate;
    uint32_t best_cost = UINT32_MAX;
    if (packer->style == STYLE_FIRST_FIT)
        return image_first_fit(image, need, codes, best, best_fit);
    if (path == PATH_IMMEDIATE && need->span > IMMEDIATE_BITS)
        return false;
    for (uint32_t rotation = 0; rotation < need->width; rotation++) {
        if (!need_can_rotate(need, rotation))
            continue;
        for (SlotPosition position = {0, rotation}; position.start < image.size;
             position.start += need->span) {
            SlotFit fit;
            if (!image_admits(image, need, codes, position, &fit))
                continue;
            uint32_t cost;
            if (path == PATH_ENTRY)
                cost = entry_cost(packer, need, position, fit);
            else
                cost = immediate_cost(packer, need, position, fit);
            if (cost < best_cost) {
                best_cost = cost;
                *best = position;
                *best_fit = fit;
            }
        }
    }
    return best_cost != UINT32_MAX;
}

static bool pack_need(Packer *packer, const SlotNeed *need) {
    struct Packing *packing = packer->packing;
    uint64_t codes[MAX_SPAN];
    SlotPosition position;
    SlotFit fit;
    need_codes(need, NULL, codes);
    DataPath path = PATH_IMMEDIATE;
    if (best_position(packer, need, codes, PATH_ENTRY, &position, &fit)) {
        path = PATH_ENTRY;
        image_write(packer->entry, need, codes, position);
        add_data_fields(&packing->entry[need->action], need, position);
        slots_add(&packing->entry_slots[position.start / SRAM_WORD_BITS], need, position.start / 8,
                  fit.touched);
    } else if (best_position(packer, need, codes, PATH_IMMEDIATE, &position, &fit)) {
        image_write(packer->immediate, need, codes, position);
        add_data_fields(&packing->immediates[need->action], need, position);
        slots_add(&packing->immediate_slots, need, position.start / 8, fit.touched);
        packer->immediate_bits = MAX(packer->immediate_bits, fit.top);
    } else {
        return false;
    }
    packing->places[need->index] =
        (SlotPlace){.path = path, .byte = position.start / 8, .rotation = position.rotation};
    return true;
}

static bool pack(const PackingJob *job, SlotNeedList needs, uint32_t entry_bits, Style style,
                 DataFormat *format) {
    uint64_t entry[MAX_ENTRY_BITS], immediate[IMMEDIATE_BITS];
    Packer packer = {job,
                     MAKE(struct Packing, .places = NEW_ARRAY(SlotPlace, job->need_count),
                          .immediates = NEW_ARRAY(DataFieldList, job->action_count),
                          .entry = NEW_ARRAY(DataFieldList, job->action_count)),
                     .style = style, .entry = {entry, entry_bits},
                     .immediate = {immediate, job->immediate.size}};
    FOR_EACH (const SlotNeed *, need, needs) {
        if (!need_index || needs.at[need_index - 1]->action != need->action) {
            memset(entry, 0, entry_bits * sizeof *entry);
            memcpy(immediate, job->immediate.codes, sizeof immediate);
        }
        if (!pack_need(&packer, need))
            return false;
    }
    *format = (DataFormat){packer.immediate_bits, entry_bits, packer.packing};
    return true;
}

// A byte drags its whole block into the 8-bit slots, and blocks grow with their place in the word.
static uint32_t byte_slots_taken(DataFormat format) {
    static const uint16_t BLOCKS[] = {0x0003, 0x000c, 0x00f0, 0xff00};
    uint32_t count = 0;
    for (uint32_t word = 0; word < div_up(format.entry_bits, SRAM_WORD_BITS); word++)
        for (size_t i = 0; i < COUNT_OF(BLOCKS); i++)
            if (format.packing->entry_slots[word].read[0] & BLOCKS[i])
                count += count_ones(BLOCKS[i]);
    return count;
}

// Moves each action's 8-bit needs before its others.
static SlotNeedList with_bytes_first(SlotNeedList needs) {
    SlotNeedList sorted = {0};
    uint32_t place = 0;
    FOR_EACH (const SlotNeed *, need, needs) {
        if (!need_index || needs.at[need_index - 1]->action != need->action)
            place = need_index;
        if (need->width == 8)
            INSERT(sorted, place++, need);
        else
            PUSH(sorted, need);
    }
    return sorted;
}

// Bytes that fill the gaps between wider slots may leave other tables no 8-bit slot. If they take too many,
// this packs again with the bytes first.
static void gather_bytes(const PackingJob *job, SlotNeedList needs, DataFormat *format) {
    DataFormat other;
    if (byte_slots_taken(*format) > FAIR_BYTE_SLOTS &&
        pack(job, with_bytes_first(needs), format->entry_bits, STYLE_FEWEST_SLOTS, &other) &&
        other.immediate_bits <= format->immediate_bits && byte_slots_taken(other) < byte_slots_taken(*format))
        *format = other;
}

// Prefers the packing that spares the bus, unless the dense one has fewer immediate bits.
static bool best_packing(const PackingJob *job, SlotNeedList needs, uint32_t entry_bits, DataFormat *format) {
    DataFormat dense;
    const bool fits = pack(job, needs, entry_bits, STYLE_FEWEST_SLOTS, format);
    if (fits && !format->immediate_bits)
        return true;
    if (!pack(job, needs, entry_bits, STYLE_DENSE, &dense) ||
        (fits && format->immediate_bits <= dense.immediate_bits))
        return fits;
    *format = dense;
    return true;
}

typedef struct {
    const SlotNeed *need;
    uint32_t action_footprint;
} Ranked;

static int compare_ranks(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (a->action_footprint != b->action_footprint)
        return COMPARE(b->action_footprint, a->action_footprint);
    if (a->need->action != b->need->action)
        return COMPARE(a->need->action, b->need->action);
    if (footprint(a->need) != footprint(b->need))
        return COMPARE(footprint(b->need), footprint(a->need));
    return COMPARE(a->need->index, b->need->index);
}

// Action by action, the largest first; and likewise within each.
static SlotNeedList packing_order(const PackingJob *job) {
    uint32_t *footprints = NEW_ARRAY(uint32_t, job->action_count);
    LIST_OF(Ranked) ranks = {0};
    SlotNeedList needs = {0};
    FOR_EACH (const SlotNeed *, need, job->needs)
        footprints[need->action] += footprint(need);
    FOR_EACH (const SlotNeed *, need, job->needs)
        PUSH(ranks, (Ranked){need, footprints[need->action]});
    SORT(ranks, compare_ranks);
    FOR_EACH (Ranked, rank, ranks)
        PUSH(needs, rank.need);
    return needs;
}

// Sizes double up to a word, and then grow by words. A profile's go on doubling, or the assembler would
// understate its size.
static uint32_t next_entry_bits(const PackingJob *job, uint32_t bits) {
    if (bits >= SRAM_WORD_BITS && !job->needs_entry)
        return bits + SRAM_WORD_BITS;
    return MAX(2 * bits, LEAST_ENTRY_BITS);
}

void pack_formats(const PackingJob *job, ActionPlan *plan) {
    const SlotNeedList needs = packing_order(job);
    for (uint32_t bits = job->needs_entry ? LEAST_ENTRY_BITS : 0; bits <= MAX_ENTRY_BITS;
         bits = next_entry_bits(job, bits)) {
        DataFormat format;
        const bool fits =
            best_packing(job, needs, bits, &format) ||
            (!bits && plan->default_needs_hit && pack(job, job->needs, 0, STYLE_FIRST_FIT, &format));
        if (!fits || (plan->formats.len && plan->formats.at[0].immediate_bits <= format.immediate_bits))
            continue;
        gather_bytes(job, needs, &format);
        INSERT(plan->formats, 0, format);
        if (!format.immediate_bits)
            break;
    }
}
