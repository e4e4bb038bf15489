// Instruction selection for a register's stateful ALU.
//
// An ALU reads an entry of one or two halves and two inputs from the PHV. Its comparators test them, its
// update ALUs compute each half's new value under a guard on the comparators' outcomes, and its output ALUs
// give results to the action.
//
// effect.c executes each register action symbolically. register.c tries each with more and more fallbacks,
// until all of a register's fit together. For each try, program.c selects one program, with conditions.c and
// compare.c for its comparators and update.c for its updates. outputs.c then assigns the output ALUs.
//
// A value is "external" if the ordinary ALUs could compute it before the call: it reads neither the entry nor
// anything that only the stateful ALU has.
#ifndef IR_CONVERT_STATEFUL_PROGRAM_H
#define IR_CONVERT_STATEFUL_PROGRAM_H

#include "../symbolic/values.h"
#include "pipefit/stateful.h"

// A register action's methods. The later ones run in place of the first.
typedef enum { ROLE_APPLY, ROLE_OVERFLOW, ROLE_UNDERFLOW } Role;

// Where an output goes: to this result of a call, from bit `lo` up.
typedef struct {
    uint32_t result, lo;
    bool is_last; // of that result
} Destination;

typedef LIST_OF(Destination) DestinationList;

// The result of a method's symbolic execution: the new entry and the outputs, in terms of the old entry and
// of external fields.
typedef struct {
    Extern *unit;
    Role role;
    Expr *halves[STATEFUL_HALVES];
    Expr *word;       // the old word, if the action sees a whole one; `halves[0]` is then the new word
    ExprList outputs; // those that some call takes, word by word if the ALU has several output ALUs
    DestinationList destinations;
    StmtList steps; // each assignment and test with its value in those terms, to say where a fault lies
} Effect;

// Each of these lets more programs fit, at a price.
typedef enum {
    // A constant that no comparator can hold takes an input, not a second comparator.
    FALLBACK_CONSTANT_INPUTS = 1,
    // External tests and muxes are computed before the call.
    FALLBACK_PRECOMPUTE = 2,
    // The ALU gives out the old value, from which the output is computed after the call.
    FALLBACK_POSTCOMPUTE = 4,
    // A sum in a comparison is taken not to wrap, and a parameter to be small. The user must agree.
    FALLBACK_APPROXIMATE = 8,
    // Each call copies what it needs to the same two fields.
    FALLBACK_SHARE_INPUTS = 16,
} Fallback;

enum { NO_OUTPUT_ALU = STATEFUL_MAX_OUTPUTS };

// A program, and what has to happen around its calls.
typedef struct {
    const Effect *effect;
    StatefulProgram *program;
    ExprList inputs; // by number; NULL for one that it ignores
    // For each output: NULL if the ALU gives it as it is, or else its value in terms of `raw_output`.
    ExprList fixups;
    uint32_t upper_outputs;   // a bit for each output that gives an upper word
    NumberList output_alus;   // by output; NO_OUTPUT_ALU if it is always zero
    const Expr *approximated; // a test that is right only if its sum does not wrap
    const Expr *division;     // if the divider may be given more than it can take
    ExprList parameters; // the reads of RegisterParams that are right only while their top bits are clear
} Selected;

// The shape of one register's ALU. The fields are placeholders, which stand for its values in expressions.
typedef struct {
    const Chip *chip;
    Extern *memory;
    uint32_t width;                 // of its operations
    uint32_t half_bits;             // that, or 64
    Field *halves[STATEFUL_HALVES]; // up to 32 bits of each; the second is NULL unless the entry is a pair
    Field *uppers[STATEFUL_HALVES]; // the bits above those, if it has any
    uint32_t low_half;              // if one value lies in both, that of its low bits
    Field *raw_output;              // stands for what the ALU gives out
    Field *outcomes[STATEFUL_MAX_COMPARATORS]; // of the comparators
} Alu;

// One attempt to select all of a register's programs.
typedef struct {
    const Alu *alu;
    uint32_t fallbacks;
    StatefulSetup setup;
    const Extern *math_unit;
    ExprList inputs;
    uint64_t care_mask[STATEFUL_INPUTS]; // the bits of each that some program reads
    Values precomputed;                  // fields that stand for what is computed before the call
    Selected *selected;                  // the one in hand
    StatefulComparatorList half_ranges;  // wrapped comparators that are a whole test each
    const char *problem;                 // why the attempt failed, or NULL
    const Expr *culprit;                 // what it failed on
} Selection;

// A sum with at most one term of each kind. All external terms are gathered into one.
typedef struct {
    Expr *memory, *external, *special; // `special` is a parameter or the math unit
    bool negates_memory, negates_external, negates_special;
    Bits constant;
} LinearSum;

// A field that is in no pool, for use in expressions that do not outlast the selection.
Field *placeholder(const char *name, FieldKind kind, uint32_t width, uint32_t number);
// `results` is the number of the action's outputs that some call takes.
Effect effect_of(const Alu *alu, Extern *action, Role role, uint32_t results);
// Some bits of a value, computed from those bits of its operands where that can be done.
Expr *part_of(Expr *value, uint32_t lo, uint32_t width);
// The first statement whose value holds the culprit.
Pos effect_position(const Effect *effect, const Expr *culprit);
// The expression with each mux of like operations moved into their operands.
Expr *factor_muxes(Expr *expr);

// Whether the halves are wider than the ALU's operations, and so have upper words.
static inline bool has_upper_words(const Alu *alu) {
    return alu->half_bits > alu->width;
}

#define NO_DIVIDER "this chip cannot divide, except by a power of two; a MathUnit approximates a reciprocal"

// Notes why the attempt fails, and gives false.
bool fail(Selection *selection, const Expr *culprit, const char *problem);
bool is_external(const Expr *expr);
// The half that the expression is, or -1.
int32_t half_of(const Alu *alu, const Expr *expr);
// With its upper word. NULL if the entry has no such half.
Expr *whole_half(const Alu *alu, uint32_t half);
// A constant or a RegisterParam.
bool is_fixed(const StatefulOperand *operand);
// Whether the chip takes this read of a RegisterParam as negative when its top bit is set. The driver extends
// the sign of its last byte, whatever its type.
bool can_turn_negative(const Expr *read);
// Two operands that give the same text are the same.
const char *operand_key(const StatefulOperand *operand);
bool is_division(const Expr *expr);
// Without the zeros that extend it.
Expr *without_zeros(Expr *expr);
// The low bits that may be other than zero.
uint32_t significant_bits(Expr *expr);
// False if the expression is no such sum.
bool linearise(const Alu *alu, Expr *expr, LinearSum *linear);
// The external terms and the constant as one expression.
Expr *external_part(const LinearSum *linear);
// NULL, after a failure, if the ALU has no such operand.
StatefulOperand *operand_for(Selection *selection, Expr *expr);
StatefulOperand *input_operand(Selection *selection, Expr *expr);
// An input that has these bits of the expression, and any others beside them.
StatefulOperand *partial_input(Selection *selection, Expr *expr, uint64_t care_mask);
StatefulOperand *constant_operand(const Alu *alu, uint64_t value);
// A placeholder for an external value, which is then computed before the call.
Expr *precompute(Selection *selection, Expr *expr);

// The expression with the comparators' outcomes in place of its tests.
Expr *lower_tests(Selection *selection, Expr *expr);
// Whether the comparison holds, in terms of comparators' outcomes. Its operands hold no tests.
Expr *lower_comparison(Selection *selection, Expr *comparison);
// Likewise, for an order between a field and the entry plus a constant. NULL if the test is none.
Expr *lower_offset_order(Selection *selection, const Expr *test);
// Likewise, for an equality of some bits of the entry with external bits. NULL if the chip cannot test
// it.
Expr *lower_masked_equality(Selection *selection, const Expr *equality);
// An equality of 64 bits may have been cut into several. This joins those of a conjunction, and adds its
// other tests to `rest`. NULL if the chip cannot test them.
Expr *lower_wide_conjunction(Selection *selection, Expr *condition, ExprList *rest);
// Gives the program this comparator, unless it has one like it.
Expr *outcome_of(Selection *selection, const Expr *source, StatefulComparator *comparator);
// False if the ALU cannot compute the value.
bool select_update(Selection *selection, Expr *value, StatefulUpdate *update);
// Likewise, for a half of 64 bits.
bool select_wide_update(Selection *selection, Expr *value, StatefulUpdate *update);
// The output that gives an OP_DIV or an OP_MOD. NULL after a failure.
StatefulOperand *division_output(Selection *selection, Expr *division);
// Once the program's updates are known.
bool make_room_for_division(Selection *selection);
bool select_program(Selection *selection, Selected *selected);
// For an action that sees a whole word.
bool select_search(Selection *selection, Selected *selected);

typedef LIST_OF(Effect) EffectList;
typedef LIST_OF(Selected) SelectedList;

Alu alu_of(const Chip *chip, Extern *memory);
// Gives the register its setup, and each action its program. Reports an error if there is no way.
// An action's effects stand together, with ROLE_APPLY first, and only that one has a member in the result.
SelectedList select_programs(Pipe *pipe, const Alu *alu, EffectList effects, StmtList calls);
// Why the ALU could not run this, were it the register's only action; or NULL.
const char *effect_problem(const Alu *alu, Effect effect);
// What the calls that have no index ask of the register.
void choose_mode(const Alu *alu, StmtList calls, StatefulSetup *setup);
// Shares the outputs out among the output ALUs, and puts each program's in their order.
void arrange_outputs(const Alu *alu, SelectedList programs);
// Reports an error if the programs need more of what they share than the ALU has.
void check_shared_resources(const Alu *alu, SelectedList programs);
// The value of an entry, given as its scalars, in the ALU's halves.
void split_entry(const Alu *alu, BitsList values, uint64_t *lo, uint64_t *hi);
const char *comparator_text(const StatefulComparator *comparator);

#endif
