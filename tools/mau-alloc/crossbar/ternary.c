// Puts a ternary key on the crossbar, in as few TCAM words as a greedy search finds.
//
// A TCAM word takes one group of five bytes, and a nibble that is either half of a middle byte or the
// version. From each possible first group, the search adds the group that gains most until the rest of the
// key fits in middle bytes. Answers are cached by the state of the crossbar.
#include "crossbar.h"

enum { MIDDLE_BYTES = MAX_TERNARY_GROUPS / 2, NO_POSITION = UINT8_MAX };

// What a trial gains for each byte that it places, and for all the nibbles of a range.
enum { BYTE_GAIN = 64, RANGE_GAIN = 512 };

typedef struct {
    TernaryCrossbar crossbar;
    uint8_t positions[MAX_TERNARY_BYTES];
    uint8_t groups[MAX_TERNARY_GROUPS], middles[MIDDLE_BYTES];
    uint32_t group_count, middle_count;
    TcamNibble last_nibble; // what is used of the last middle byte, if that is only a half
    uint32_t left;          // bytes
    int32_t gain;
} Trial;

// The input from which the swizzler can bring a byte to `output`, or -1. Only bytes of 32-bit containers are
// moved.
static int32_t input_for(const TernaryCrossbar *crossbar, ByteId id, uint32_t output) {
    static const int8_t offsets[4][4] = {{0, 1, -2, -1}, {3, 0, 1, -2}, {2, -1, 0, -3}, {1, 2, -1, 0}};
    const uint32_t size = byte_container_bytes(id);
    if (size < 4)
        return output % size == id % 4 ? (int32_t)output : -1;
    const int32_t input = (int32_t)output + offsets[output % 4][id % 4];
    return input < (int32_t)ternary_group_start(crossbar->group_count) ? input : -1;
}

// What it takes to bring the byte to `output`: 0 if it is there, 1 for the output alone or with its own
// input, 2 if it also takes another output's input, and UINT32_MAX if it cannot go there.
static uint32_t bytes_spent(const Trial *trial, ByteId id, uint32_t output) {
    const TernaryCrossbar *crossbar = &trial->crossbar;
    if (crossbar->outputs[output] == id)
        return 0;
    const int32_t input = input_for(crossbar, id, output);
    if (crossbar->outputs[output] || input < 0 || (crossbar->inputs[input] && crossbar->inputs[input] != id))
        return UINT32_MAX;
    return input == (int32_t)output || crossbar->inputs[input] ? 1 : 2;
}

// Whether the byte would lie next to the one below it in its container. A field whose bytes stay in order is
// one piece to the control plane.
static bool follows(const Trial *trial, ByteId id, uint32_t output) {
    return id % 4 && output && trial->crossbar.outputs[output - 1] == id - 1;
}

// Puts a byte at the cheapest of `outputs`, counted from `base`, if that spends at most `limit`.
static bool put(Trial *trial, const TernaryNeed *need, uint32_t index, uint64_t *outputs, uint32_t base,
                uint32_t limit) {
    const ByteId id = need->bytes.at[index].id;
    uint32_t best = UINT32_MAX, output = 0;
    FOR_EACH_BIT (bit, *outputs) {
        const uint32_t cost = bytes_spent(trial, id, base + (uint32_t)bit);
        if (cost < best || (cost == best && follows(trial, id, base + (uint32_t)bit))) {
            best = cost;
            output = base + (uint32_t)bit;
        }
    }
    if (best > limit)
        return false;
    *outputs &= ~((uint64_t)1 << (output - base));
    trial->crossbar.outputs[output] = trial->crossbar.inputs[input_for(&trial->crossbar, id, output)] = id;
    trial->positions[index] = (uint8_t)output;
    trial->left--;
    // The bytes that are hardest to place count most.
    trial->gain +=
        BYTE_GAIN + 4 * (int32_t)byte_container_bytes(id) - 2 * (int32_t)best + follows(trial, id, output);
    return true;
}

// Puts all the nibbles of the next range key in the group, or none.
static void put_range(Trial *trial, const TernaryNeed *need, uint64_t *outputs, uint32_t base) {
    uint32_t range = 0;
    FOR_EACH (TernaryByte, byte, need->bytes)
        if (!range && trial->positions[byte_index] == NO_POSITION)
            range = byte.range;
    if (!range)
        return;
    Trial with = *trial;
    uint64_t rest = *outputs;
    for (uint32_t limit = 1; limit <= 2; limit++)
        FOR_EACH (TernaryByte, byte, need->bytes)
            if (byte.range == range && with.positions[byte_index] == NO_POSITION &&
                !put(&with, need, byte_index, &rest, base, limit) && limit == 2)
                return;
    *trial = with;
    *outputs = rest;
    trial->gain += RANGE_GAIN;
}

static bool is_one_nibble(uint32_t mask) {
    return !(mask & 0x0f) || !(mask & 0xf0);
}

static void fill_group(Trial *trial, const TernaryNeed *need, const NumberList order, uint32_t group) {
    uint64_t outputs = low_mask(TERNARY_GROUP_BYTES);
    const uint32_t base = ternary_group_start(group);
    trial->groups[trial->group_count++] = (uint8_t)group;
    put_range(trial, need, &outputs, base);
    for (uint32_t limit = 0; limit <= 2; limit++)
        FOR_EACH (uint32_t, index, order)
            if (outputs && trial->positions[index] == NO_POSITION)
                put(trial, need, index, &outputs, base, limit);
    // Of two groups that do as well, the fuller one leaves more for others.
    FOR_EACH_BIT (bit, outputs)
        trial->gain -= !trial->crossbar.outputs[base + bit];
}

// Two words share each whole middle byte. With the version in one of an even number, half a byte is left.
static bool fill_middles(Trial *trial, const TernaryNeed *need, const NumberList order) {
    const uint32_t whole = (trial->group_count - need->has_version) / 2;
    const bool has_half = need->has_version && trial->group_count % 2 == 0;
    uint64_t outputs = 0;
    if (trial->left > whole + has_half)
        return false;
    for (uint32_t pair = 0; pair < div_up(trial->crossbar.group_count, 2); pair++)
        outputs |= (uint64_t)1 << (pair * TERNARY_PAIR_BYTES + TERNARY_GROUP_BYTES);
    FOR_EACH (uint32_t, index, order) {
        const uint32_t mask = need->bytes.at[index].mask;
        if (trial->positions[index] != NO_POSITION)
            continue;
        if (trial->middle_count == whole) {
            if (!is_one_nibble(mask))
                return false;
            trial->last_nibble = mask & 0x0f ? NIBBLE_LOW : NIBBLE_HIGH;
        }
        if (!put(trial, need, index, &outputs, 0, 2))
            return false;
        trial->middles[trial->middle_count++] = trial->positions[index] / TERNARY_PAIR_BYTES;
    }
    return !trial->left;
}

static bool add_best_group(Trial *trial, const TernaryNeed *need, const NumberList order) {
    const Trial before = *trial;
    for (uint32_t group = 0; group < before.crossbar.group_count; group++) {
        if (memchr(before.groups, (int)group, before.group_count))
            continue;
        Trial next = before;
        fill_group(&next, need, order, group);
        if (next.left < before.left && (trial->left == before.left || next.gain > trial->gain))
            *trial = next;
    }
    return trial->left < before.left;
}

static bool complete(Trial *trial, const TernaryNeed *need, const NumberList order, uint32_t most_groups) {
    do {
        Trial done = *trial;
        if (fill_middles(&done, need, order)) {
            *trial = done;
            return true;
        }
    } while (trial->group_count < most_groups && add_best_group(trial, need, order));
    return false;
}

// The order in which to place the bytes that are of no range key. Those of wide containers have the fewest
// places, and come first. One that needs only a nibble comes last, since it can take half a middle byte.
static NumberList placing_order(const TernaryNeed *need) {
    NumberList order = {0};
    for (uint32_t size = 4; size; size /= 2)
        FOR_EACH (TernaryByte, byte, need->bytes)
            if (!byte.range && byte_container_bytes(byte.id) == size)
                PUSH(order, byte_index);
    for (uint32_t i = order.len; i--;) {
        const uint32_t index = order.at[i];
        if (is_one_nibble(need->bytes.at[index].mask)) {
            REMOVE_AT(order, i);
            PUSH(order, index);
            break;
        }
    }
    return order;
}

static TcamWordList words_of(const Trial *trial, bool has_version) {
    TcamWordList words = {0};
    for (uint32_t i = 0; i < trial->group_count; i++) {
        TcamWord *word = MAKE(TcamWord, .group = trial->groups[i]);
        if (has_version && i + 1 == trial->group_count) {
            word->nibble = NIBBLE_VERSION;
        } else if (i / 2 < trial->middle_count) {
            const bool is_half = trial->last_nibble && i / 2 + 1 == trial->middle_count;
            word->nibble = i % 2 ? NIBBLE_HIGH : NIBBLE_LOW;
            if (is_half)
                word->nibble = trial->last_nibble;
            word->middle = trial->middles[i / 2];
        }
        PUSH(words, word);
    }
    return words;
}

// Its `group_count` is over MAX_TERNARY_GROUPS if the key does not fit.
static const Trial *best_trial(const TernaryCrossbar *crossbar, const TernaryNeed *need) {
    const NumberList order = placing_order(need);
    const uint32_t least = div_up(2 * need->bytes.len, TERNARY_PAIR_BYTES);
    Trial start = {.crossbar = *crossbar, .left = need->bytes.len},
          best = {.group_count = MAX_TERNARY_GROUPS + 1};
    memset(start.positions, NO_POSITION, sizeof start.positions);
    for (uint32_t first = 0; first < crossbar->group_count && (least <= 2 || best.group_count > least);
         first++) {
        Trial trial = start;
        fill_group(&trial, need, order, first);
        if (complete(&trial, need, order, MIN(best.group_count, MAX_TERNARY_GROUPS)) &&
            (trial.group_count < best.group_count || trial.gain > best.gain))
            best = trial;
    }
    return CLONE(Trial, &best);
}

Shortage crossbar_add_ternary(TernaryCrossbar *crossbar, const TernaryNeed *need, uint32_t *positions,
                              TcamWordList *words) {
    if (need->bytes.len > MAX_TERNARY_BYTES)
        return "ternary crossbar bytes";
    const ArenaPool pool = arena_use(LASTING_POOL);
    const Trial **known = (const Trial **)map_slot(need->answers, crossbar, sizeof *crossbar);
    if (!*known)
        *known = best_trial(crossbar, need);
    const Trial *best = *known;
    arena_use(pool);
    if (best->group_count > MAX_TERNARY_GROUPS)
        return "ternary crossbar bytes";
    *crossbar = best->crossbar;
    for (uint32_t i = 0; i < need->bytes.len; i++)
        positions[i] = best->positions[i];
    *words = words_of(best, need->has_version);
    return NULL;
}
