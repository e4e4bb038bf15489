// Instruction selection for one container. selection.c cuts what a clause assigns to the container into runs
// of bits. move.c, logic.c, arithmetic.c and comparison.c each look for one instruction of their kind that
// computes all the runs, and keeps the container's other fields.
#ifndef LIBCOMMON_PHV_SELECTION_H
#define LIBCOMMON_PHV_SELECTION_H

#include "pipefit/instruction.h"

typedef enum { TERM_UNPLACED, TERM_CONSTANT, TERM_DATA, TERM_CONTAINER } TermKind;

// Where one operand of a run comes from.
typedef struct {
    TermKind kind;
    uint32_t value;      // of a constant, at the run's bits
    Expr *data;          // the leaf that holds the run's data ...
    uint32_t data_lo;    // ... from this bit up
    Container container; // rotated right by `rotation`
    uint32_t rotation;
    uint32_t zeros; // the container's bits that are known to be zero
} Term;

// The bitwise function with this truth table.
static inline uint32_t apply_truth(uint32_t truth, uint32_t a, uint32_t b) {
    uint32_t result = 0;
    if (truth & 8)
        result |= a & b;
    if (truth & 4)
        result |= a & ~b;
    if (truth & 2)
        result |= ~a & b;
    if (truth & 1)
        result |= ~a & ~b;
    return result;
}

// Neighbouring bits of the target, whose operands are neighbours too.
typedef struct {
    const Stmt *stmt;
    uint32_t offset, width;
    uint32_t lo;    // in the statement's target
    uint32_t truth; // the bitwise function of `a` and `b`; TRUTH_A for a move
    Term a, b;
    Expr *condition; // of a conditional write
    bool is_sign;    // the run is the one bit that fills the top of a signed shift
} Run;

// All that one instruction must do.
typedef struct {
    const Layout *layout;
    Container target;
    uint32_t width, all; // of the target; the mask of all its bits
    Run runs[32];
    uint32_t run_count;
    uint32_t written; // the bits of the runs
    uint32_t kept;    // must stay as they are
    uint32_t cleared; // of those, the ones that are zero, and so may as well be written with zero
    const Stmt *arithmetic, *invalidation;
    const char *why;
} Selection;

// False, with `why` set, if the statements contradict each other.
bool collect_runs(Selection *selection, StmtList clause);
// Notes why there is no instruction, and returns NULL.
Instruction *selection_fail(Selection *selection, const char *why);

static inline uint32_t run_mask(const Run *run) {
    return bit_run(run->offset, run->width);
}

// A source that is not a container, while it is put together from constants, parameters, hashes and results.
typedef struct {
    uint32_t constant_mask, constant;
    uint32_t variable_mask;
    DataPartList variables;
} Data;

void data_add_constant(Data *data, uint32_t mask, uint32_t value);
// Adds a run's operand, which is a constant or data.
void data_add_term(Data *data, const Run *run, const Term *term);
// A constant that the instruction can hold, if need be rotated by a multiple of `step`; or NULL.
Source *data_as_constant(const Selection *selection, const Data *data, uint32_t step);
// Such a constant, or else a bus slot. NULL, with `why` set, if no slot can hold the data.
Source *data_as_source(Selection *selection, const Data *data, uint32_t step);
Source *data_as_slot(Selection *selection, const Data *data, uint32_t step);
Source *container_source(Container container, uint32_t rotation);

// Each of these returns NULL, with `why` set, if no instruction of its kind will do.
Instruction *select_move(Selection *selection);
Instruction *select_logic(Selection *selection);
Instruction *select_arithmetic(Selection *selection);
Instruction *select_comparison(Selection *selection);

#endif
