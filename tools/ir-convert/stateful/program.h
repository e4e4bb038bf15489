// Selecting the programs of one register's stateful ALU.
#ifndef IR_CONVERT_STATEFUL_PROGRAM_H
#define IR_CONVERT_STATEFUL_PROGRAM_H

#include "../symbolic/values.h"
#include "pipefit/stateful.h"

// What a register action leaves, in terms of the entry's old halves and of fields outside it.
typedef struct {
    Extern *unit;
    Expr *halves[STATEFUL_HALVES];
    Expr *word;       // of an action that sees a whole one; `halves[0]` is what it leaves of that
    ExprList outputs; // those that some call takes
    StmtList steps;   // each assignment and test with its value in those terms, to say where a fault lies
} Effect;

// Each of these gets more programs to fit, at a price.
typedef enum {
    REMEDY_CONSTANT_INPUTS =
        1,                   // a constant that no comparator can hold takes an input, not a second comparator
    REMEDY_PRECOMPUTES = 2,  // tests and choices that do not read the entry are made before the call
    REMEDY_POSTCOMPUTES = 4, // the old value is given out, and the output is computed after the call
    REMEDY_APPROXIMATES = 8, // a sum in a comparison is taken not to wrap
    REMEDY_SHARES_INPUTS = 16, // each call copies what it needs to the same two fields
} Remedy;

// A program, and what has to happen around its calls.
typedef struct {
    const Effect *effect;
    StatefulProgram *program;
    ExprList inputs; // by number; NULL for one that it ignores
    // For each output: NULL if the ALU gives it as it is, or else its value in terms of `given`.
    ExprList afterwards;
    const Expr *approximated;
} Choice;

typedef struct {
    const Chip *chip;
    Extern *memory;
    uint32_t width;
    Field *halves[STATEFUL_HALVES]; // the second is NULL unless the entry is a pair
    Field *given;                   // stands for what the ALU gives out
    Field *outcomes[STATEFUL_MAX_COMPARATORS];
} Alu;

// One attempt at all of a register's programs.
typedef struct {
    const Alu *alu;
    uint32_t remedies;
    StatefulSetup setup;
    const Extern *math_unit;
    ExprList inputs;
    Values stand_ins; // fields that stand for what is computed before the call
    Choice *choice;
    const char *problem; // the first
    const Expr *culprit;
} Selection;

// A sum with at most one term of each kind. All that does not read the entry is gathered in `outside`.
typedef struct {
    Expr *memory, *outside, *special; // `special` is a parameter or the math unit
    bool negates_memory, negates_outside, negates_special;
    Bits constant;
} Linear;

// A CodeEditor whose context is the pipe.
StmtList fuse_register_calls(StmtList stmts, void *pipe);

// A field that is in no pool, for use in expressions that do not outlast the selection.
Field *placeholder(const char *name, FieldKind kind, uint32_t width, uint32_t number);
Effect effect_of(const Alu *alu, Extern *action, uint32_t outputs);
Pos effect_position(const Effect *effect, const Expr *culprit);
// With choices among like updates moved into their operands.
Expr *factor_choices(Expr *expr);

// Notes why the attempt fails, and gives false.
bool fail(Selection *selection, const Expr *culprit, const char *problem);
bool is_outside(const Expr *expr);
// The half that the expression is, or -1.
int32_t half_of(const Alu *alu, const Expr *expr);
Expr *without_zeros(Expr *expr);
// False if the expression is no such sum.
bool linearise(const Alu *alu, Expr *expr, Linear *linear);
// The outside terms and the constant as one expression.
Expr *outside_part(const Linear *linear);
// NULL, after a failure, if the ALU has no such operand.
StatefulOperand *operand_for(Selection *selection, Expr *expr);
StatefulOperand *input_operand(Selection *selection, Expr *expr);
StatefulOperand *constant_operand(const Alu *alu, uint64_t value);
Expr *stand_in(Selection *selection, Expr *expr);

// The expression with the comparators' outcomes in place of its tests.
Expr *lower_tests(Selection *selection, Expr *expr);
// Whether the comparison holds, in terms of comparators' outcomes. Its operands hold no tests.
Expr *lower_comparison(Selection *selection, Expr *comparison);
// False if the ALU cannot compute the value.
bool select_update(Selection *selection, Expr *value, StatefulUpdate *update);
bool select_program(Selection *selection, Choice *choice);
// The program of an action that sees a whole word. Reports an error if there is none.
StatefulProgram *select_search(const Effect *effect);

typedef LIST_OF(Effect) EffectList;
typedef LIST_OF(Choice) ChoiceList;

Alu alu_of(const Chip *chip, Extern *memory);
// Gives the register its setup, and each action its program. Reports an error if there is no way.
ChoiceList select_programs(const Alu *alu, EffectList effects);
const char *comparator_text(const StatefulComparator *comparator);

#endif
