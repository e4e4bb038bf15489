// Cubes, as in two-level logic minimisation: a cube is a conjunction of literals, and so what one row of a
// TCAM can test. The rows of parser states and of gateways are both built from them.
#ifndef PIPEFIT_CUBE_H
#define PIPEFIT_CUBE_H

#include "pipefit/expr.h"

// A test of one variable. Two variables are the same if expr_equal says so, and are otherwise independent.
typedef struct {
    Expr *variable;
    uint16_t value, mask; // the variable has `value` under `mask`
    uint16_t excluded;    // of a nibble that is matched as a range: a bit for each value that fails
} Literal;

// It has at most one literal for each variable, in the order of their arrival. An empty one always holds.
typedef LIST_OF(Literal) Cube;
typedef LIST_OF(Cube) CubeList;

static inline Literal bit_literal(Expr *bit, bool value) {
    return (Literal){.variable = bit, .value = value, .mask = 1};
}

// NULL if the cube does not test the variable.
Literal *cube_find(Cube cube, const Expr *variable);
Cube cube_copy(Cube cube);
// Narrows the cube in place. Gives false, and changes nothing, if the literal contradicts it.
bool cube_add(Cube *cube, Literal literal);
// Whether some input satisfies both.
bool cubes_intersect(Cube a, Cube b);
// Whether every input that satisfies `narrow` satisfies `wide`.
bool cube_covers(Cube wide, Cube narrow);
// The literals of `cube` that `known` does not imply.
Cube cube_cofactor(Cube cube, Cube known);

#endif
