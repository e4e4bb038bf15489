// Facts that hold for every Tofino: the sizes of words and buses, and how units are numbered and wired.
//
// How many of a unit a chip has is in its description (schema/chip.def), and passes read it there. A MAX_
// constant here is the most that any chip has. It sizes arrays and lays out numbers, and is never a limit.
#ifndef PIPEFIT_HARDWARE_H
#define PIPEFIT_HARDWARE_H

#include <stdint.h>

enum {
    BYTE_BITS = 8,
    NIBBLE_BITS = 4,
};

// Containers and their ALUs.
enum {
    WIDEST_CONTAINER_BITS = 32,
    CONTAINER_SIZES = 3,                // 8, 16 and 32 bits
    ALL_CONTAINER_WIDTHS = 8 | 16 | 32, // as a set: each width is a bit of its own
    CARRY_CHAIN_BITS = 64,              // a pair of 32-bit ALUs adds as one
    // Truth tables of two inputs, in which bit 2a + b is the result.
    TRUTH_A = 0xc,
    TRUTH_B = 0xa,
    TRUTH_ALL = 0xf,
};

// The parser and the deparser.
enum {
    PORT_BITS = 9,
    CHECKSUM_BITS = 16,
    TIMESTAMP_BITS = 48,
    LEAST_ALIGNED_PREFIX_BYTES = 8, // of the metadata before an egress packet, on a chip that aligns it
    DEPARSER_SHIFTER_REACH = 8, // an intrinsic input of the deparser starts below this bit of its container
};

// Memories.
enum {
    SRAM_WORDS = 1024,
    SRAM_WORD_BITS = 128,
    SRAM_WORD_BYTES = SRAM_WORD_BITS / BYTE_BITS,
    SRAM_BITS = SRAM_WORDS * SRAM_WORD_BITS,
    SRAM_INDEX_BITS = 10, // they pick a word
    TCAM_WORDS = 512,
    TCAM_WORD_BITS = 44,
    MAX_SRAM_ROWS = 8,
    MAX_LOGICAL_ROWS = 2 * MAX_SRAM_ROWS, // 2r is the left side of row r, and 2r + 1 the right
    MAX_SRAM_COLUMNS = 10,
    MAX_STAGE_SRAMS = MAX_SRAM_ROWS * MAX_SRAM_COLUMNS,
    FIRST_SRAM_COLUMN = 2, // the assembler has no columns 0 and 1
    RIGHT_SIDE_COLUMN = 6, // the first of a row's right side
    MAX_MAP_RAM_COLUMNS = 6,
    MAX_TCAM_COLUMNS = 2,
    MAX_METER_ALUS = 4,
};

// The input crossbar and the hash.
enum {
    EXACT_GROUP_BYTES = 16,
    MAX_EXACT_GROUPS = 8,
    MAX_EXACT_BYTES = MAX_EXACT_GROUPS * EXACT_GROUP_BYTES,
    // Two ternary groups lie on both sides of a middle byte, and take a nibble of it each.
    TERNARY_GROUP_BYTES = 5,
    TERNARY_PAIR_BYTES = 2 * TERNARY_GROUP_BYTES + 1,
    MAX_TERNARY_GROUPS = 12,
    MAX_TERNARY_BYTES = MAX_TERNARY_GROUPS / 2 * TERNARY_PAIR_BYTES,
    HASH_TABLE_BYTES = 8, // a hash table reads half an exact group
    MAX_HASH_TABLES = MAX_EXACT_BYTES / HASH_TABLE_BYTES,
    MAX_HASH_GROUPS = 8,
    HASH_COLUMNS = 52,        // the bits that a hash group gives
    FIRST_SELECT_COLUMN = 40, // from here up, columns pick a way's SRAM or go to gateways
};

// The first byte of a group on the ternary crossbar.
static inline uint32_t ternary_group_start(uint32_t group) {
    return (group * TERNARY_PAIR_BYTES + 1) / 2;
}

// Hash distribution units, which carry hash bits to actions and addresses.
enum {
    MAX_HASH_UNITS = 6,
    HASH_UNITS_PER_GROUP = 3, // so many units in a row read one hash group
    HASH_UNIT_BITS = 16,
    HASH_EXPANSION_BITS = 7, // that a unit can borrow from the third of its group
    EXPANDED_HASH_UNIT_BITS = HASH_UNIT_BITS + HASH_EXPANSION_BITS,
};

// Gateways.
enum {
    GATEWAY_ROWS = 4,
    GATEWAY_BYTES = 4, // from the crossbar; each may be XORed with another
    GATEWAY_CROSSBAR_BITS = GATEWAY_BYTES * BYTE_BITS,
    GATEWAY_HASH_BITS = 12, // they follow the crossbar's, and only they can be tested against a range
    GATEWAY_BITS = GATEWAY_CROSSBAR_BITS + GATEWAY_HASH_BITS,
};

// Match entries, and what they hand to actions.
enum {
    MAX_LOGICAL_TABLES = 16,
    ENTRY_VERSION_BITS = 4,
    MATCH_OVERHEAD_BITS = 64, // an entry's overhead lies in so many low bits of its word
    MAPPED_SUCCESSORS = 8,    // the size of a table's next-table map
    IMMEDIATE_BITS = 32,
    IMMEDIATE_COLOR_BIT = 24, // where a meter's colour arrives on the immediate path
    INSTRUCTION_ADDRESS_BITS = 6,
    MAX_INSTRUCTION_ADDRESSES = 1 << INSTRUCTION_ADDRESS_BITS,
    MAX_RANDOM_GENERATORS = 2,
    MAX_ACTION_BUS_BYTES = 128,
    // The action bus is driven in single bytes below the first of these, in halves below the second, and in
    // words from there up.
    BYTE_DRIVEN_END = 16,
    HALF_DRIVEN_END = 64,
    FIRST_HALF_SLOT_BYTE = 32, // 8-bit ALUs read the action bus below this byte, and 16-bit ones from it up
};

// Counters, meters and filters.
enum {
    // The bits of an address below the number of a word.
    COUNTER_SUBWORD_BITS = 3,
    METER_SUBWORD_BITS = 7,
    PRECOLOR_BITS = 2,    // of the colour that a packet brings to a meter
    LONG_COUNT_BITS = 64, // a count of this width never has to be emptied
    FILTER_BITS = 32,     // the input and the result of an LPF or a WRED
    MATH_ENTRIES = 16,    // in the table of a stateful ALU's math unit
    // The constants that an update of a stateful ALU holds in its own instruction.
    UPDATE_CONSTANT_LEAST = -8,
    UPDATE_CONSTANT_GREATEST = 7,
};

#endif
