// An instance of CaDiCaL, and the gates that it has been given.
#ifndef LOGIC_CNF_H
#define LOGIC_CNF_H

#include "circuit.h"

typedef struct {
    struct CCaDiCaL *solver; // NULL until it is first used
    int *variables;          // by node, or 0
    uint32_t capacity;       // of that
    int variable_count;
    bool starts_at_inputs; // its first decisions are on the oldest variables
    bool is_rough;         // it takes the wide gates of hashes and tables for inputs
} Cnf;

void cnf_clear(Cnf *cnf);
// Gives it the whole cone of the literal.
void cnf_add_cone(Cnf *cnf, Lit a);
// Gives a cleared one only the gates that are nearest to the literal, with so many operands in all.
// Returns whether that is all.
bool cnf_add_window(Cnf *cnf, Lit a, uint32_t size);
// After ANSWER_POSSIBLE of a window: keeps the values of its inputs as a pattern.
void cnf_keep_pattern(const Cnf *cnf);
// Adds the meaning of an input that has just been defined, or that a literal is false.
void cnf_define(Cnf *cnf, Lit input);
void cnf_deny(Cnf *cnf, Lit a);
// For the next question.
void cnf_limit_decisions(Cnf *cnf, uint32_t count);
// ANSWER_POSSIBLE is only of the gates that it has.
Answer cnf_solve(Cnf *cnf, LitList goals, uint32_t conflicts);
bool cnf_value(const Cnf *cnf, Lit a);
// After ANSWER_NEVER: whether the goal is among those that cannot hold together.
bool cnf_has_failed(const Cnf *cnf, Lit goal);

#endif
