// Conditions as a decision graph of small tests, which the files of this folder build and then cover with
// gateways.
#ifndef MAU_ALLOC_GATEWAY_TESTS_H
#define MAU_ALLOC_GATEWAY_TESTS_H

#include "gateway.h"
#include "pipefit/cube.h"

// A cell is what one test reads.
typedef enum {
    CELL_BYTE,   // of a container
    CELL_PAIR,   // the XOR of two such
    CELL_NIBBLE, // up to four bits from anywhere, tested against a set of values
} CellKind;

typedef struct {
    CellKind kind;
    Piece first, other; // of a byte or a pair: one piece of each byte, to name it by
    PieceList bits;     // of a nibble, lowest first
} Cell;

// Of a byte, the value under the mask. Of a nibble, `mask` has a bit for each value that fails.
typedef struct {
    uint16_t value, mask;
} CellPattern;

// A node of the graph. The numbers below `exit_count` are the ways out, and test i is `exit_count + i`. A
// test leads only to lower numbers.
typedef uint32_t Target;

typedef struct {
    uint32_t cell;
    CellPattern pattern;
    Piece piece, other; // what it reads of a byte or a pair
    Target on_pass, on_fail;
    Table *condition;
} Test;

typedef struct {
    const Layout *layout;
    uint32_t exit_count;
    LIST_OF(Cell) cells;
    LIST_OF(Test) tests;
    Table *condition; // the one in hand
    Target start;
} Tests;

Tests tests_of(const Layout *layout, GuardList guards);

// A row in the making.
typedef struct {
    Cube when;
    Target target;
} Decision;

// The first that matches counts, and the last matches all.
typedef LIST_OF(Decision) DecisionList;

// The rows that take control from `start` through the tests marked in `is_inside`. Empty if they are too
// many.
DecisionList rows_of(const Tests *tests, Target start, const bool *is_inside);
CellPattern row_pattern(Decision row, uint32_t cell);
// The gateway with those rows, or NULL if its inputs do not fit one.
Gateway *gateway_of(const Tests *tests, const bool *is_inside, DecisionList rows);

#endif
