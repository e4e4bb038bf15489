// What the tools must agree on about registers, counters, meters, filters and selectors.
#ifndef PIPEFIT_STATEFUL_H
#define PIPEFIT_STATEFUL_H

#include "pipefit/ir.h"

// A meter ALU's inputs can come through the hash, from any place, but only up to this bit.
enum { STATEFUL_HASH_BITS = 51 };

// The extern whose memory a call to `unit` uses: a register action's register or selector, or `unit` itself.
// NULL if it has none of these.
Extern *stateful_memory(const Extern *unit);

// The clause's call that uses this memory, or NULL.
const Stmt *stateful_call_to(const Action *clause, const Extern *memory);

// Whether two calls, in one action or in two, can be made by one table. It has one address for its counters
// and one for its meters, filters, registers or selector, and each reaches the same externs on every hit.
// Each index must be a constant, a parameter or an OP_HASH already.
bool stateful_calls_agree(const Stmt *a, const Stmt *b, bool in_one_action);
// Whether each stage that needs this memory may have its own copy: the driver adds up an indirect counter's,
// and writes all of a selector's.
bool stateful_can_copy(const Extern *memory);
// Whether bfrt.json lacks both a keyless table and its register, of which the driver complains. It looks only
// at the last table of each name, so such a table always has a gateway, which takes its name.
bool stateful_gateway_takes_name(const Table *table);
// The top bits of a meter address, which say what the call asks of its ALU.
uint32_t stateful_call_type(const Stmt *call);
// Where the lowest bit of an OP_RESULT lies in the 128 bits that its ALU gives.
uint32_t stateful_result_bit(const Expr *result);

// Whether the call's address comes from its register's own counter.
bool stateful_is_counted(const Stmt *call);
// All the programs of a register or a selector, by slot. Those that are free are NULL.
StatefulProgramList stateful_programs(const Pipe *pipe, const Extern *memory);

// The widths of the scalars of a register's entry, in order.
NumberList stateful_member_widths(const ExternSpec *spec);
// The bits that an entry takes in memory.
uint32_t stateful_entry_bits(const ExternSpec *spec);
// One value of 33 to 64 bits is a pair whose second half has the low word, since the driver takes it apart
// so.
bool stateful_swaps_words(const ExternSpec *spec);
// How many entries a log, a queue or a stack takes before it is full: its counter runs through whole SRAMs.
uint64_t stateful_capacity(const ExternSpec *spec);
// How many entries share a word of SRAM.
uint32_t stateful_entries_per_word(const Extern *memory);
// How many entries of a register, a counter or a meter lie within reach of one ALU.
uint64_t stateful_alu_capacity(const Chip *chip, const Extern *memory);
// Whether both are parts of one register, and the driver takes the first for the one in the earlier stage.
bool stateful_is_earlier_part(const Extern *a, const Extern *b);
// Whether a counter or a meter takes the length of the packet that leaves the egress deparser.
bool stateful_counts_sent_bytes(const Extern *unit);
// The bits that number the entries of an indirect extern, or the words of a selector.
uint32_t stateful_index_bits(const Extern *memory);
// The bits of a counter's one count or, if it has two, of its count of bytes.
uint32_t stateful_counter_bits(const Extern *counter);
// What a counter or a meter takes off each packet's length. From `pipe` on, its calls all agree with this.
int32_t stateful_byte_adjustment(const Extern *unit);

enum { SELECTOR_WORD_MEMBERS = 120, SELECTOR_MAX_GROUP_WORDS = 992, SELECTOR_DEFAULT_GROUPS = 4 };

typedef struct {
    uint32_t members; // in the largest group
    uint32_t group_words;
    uint64_t words;
    bool is_resilient;
    bool scrambles;
    uint32_t hash_bits; // of the hash that picks a member
    // A group of several words has 1 to 31 of them, shifted left. These are the widths of the two numbers.
    uint32_t modulus_bits, shift_bits;
} SelectorShape;

SelectorShape stateful_selector_shape(const Extern *selector);
// The OP_HASHes of a table's selector keys that pick a member in a word, and a word in a group. The second
// is NULL if groups have one word.
Expr *stateful_member_hash(const Table *table, const Extern *selector);
Expr *stateful_word_hash(const Table *table, const Extern *selector);

// An input is `aligned` if each bit of it lies, in its container, at its own number modulo the container's
// width. It can then skip the hash, and so spare a hash group.
typedef struct {
    const Extern *unit;
    const Expr *bits; // an OP_FIELD; its lowest bit counts as number 0
    bool is_required; // the hash cannot carry it; otherwise this is only a wish
} AlignedInput;

typedef LIST_OF(AlignedInput) AlignedInputList;

// From `pipe` on. This is all that these externs ask of an allocation, apart from what any field that a
// table reads or writes does.
AlignedInputList stateful_aligned_inputs(const Pipe *pipe);

enum {
    STATEFUL_ALU_BITS = 32,
    STATEFUL_WIDE_BITS = 64,
    STATEFUL_DIVIDER_BITS = 16,
    STATEFUL_ADDRESS_BITS = 23,
    STATEFUL_ONE_HOT_START = 4,
    STATEFUL_HALVES = 2,
    STATEFUL_MATCHERS = 2, // the first comparators, which can do STATEFUL_MATCHES
    STATEFUL_MAX_PROGRAMS = 4,
    STATEFUL_INPUTS = 2,
    STATEFUL_MAX_COMPARATORS = 4,
    STATEFUL_MAX_OUTPUTS = 4,
    STATEFUL_MAX_PARAMETERS = 4,
};

// What a program reads and writes. Values have zeros above their width.
typedef struct {
    uint64_t memory[STATEFUL_HALVES];
    uint64_t inputs[STATEFUL_INPUTS];             // the values of the register's `inputs`
    uint64_t parameters[STATEFUL_MAX_PARAMETERS]; // those of its setup's `parameters`
    uint64_t address;
    uint64_t outputs[STATEFUL_MAX_OUTPUTS];
} StatefulState;

// Does as the chip does: updates `memory`, and sets `outputs`.
void stateful_run(const StatefulSetup *setup, const StatefulProgram *program, StatefulState *state);

// The bit of a stateful ALU's result at which this output starts.
uint32_t stateful_output_position(uint32_t number);
// Whether the action sees the whole word that holds an entry.
bool stateful_sees_word(const Extern *action);

// The `index` of a METHOD_MIN or a METHOD_MAX.
enum { STATEFUL_FINDS_VALUE, STATEFUL_FINDS_LANE, STATEFUL_FINDS_WORD };

// With no lane to look at, the value and the lane are 0.
typedef struct {
    uint64_t value, lane;
    Bits word; // after the step
} StatefulFind;

// `inputs` is the register's second input above its first.
StatefulFind stateful_search(const StatefulSearch *search, Bits word, uint64_t inputs);

// The table that a MathUnit's constructor arguments ask for, or NULL if its factor is out of range.
StatefulMath *stateful_math_table(const Extern *math_unit);
uint32_t stateful_math(const StatefulMath *math, uint32_t x);

#endif
