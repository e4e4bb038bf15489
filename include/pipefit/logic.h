// Boolean circuits, and questions about them. A process has one circuit, in which equal gates are one node.
#ifndef PIPEFIT_LOGIC_H
#define PIPEFIT_LOGIC_H

#include <stdnoreturn.h>

#include "pipefit/list.h"

// A literal: twice the number of a node, plus one if it is negated.
typedef uint32_t Lit;
typedef NumberList LitList;

enum { LIT_FALSE, LIT_TRUE };

static inline Lit lit_not(Lit a) {
    return a ^ 1;
}

static inline Lit lit_not_if(Lit a, bool negates) {
    return a ^ negates;
}

static inline bool lit_is_constant(Lit a) {
    return a <= LIT_TRUE;
}

// Begins an empty circuit. When it has used up so many units of work, `give_up` is called, and must not
// return. A unit takes about a microsecond, but the count does not depend on the machine.
void logic_begin(uint64_t work, void (*give_up)(void));
void logic_spend(uint64_t work);
uint64_t logic_work_left(void);
uint32_t logic_node_count(void);

// A new unknown.
Lit lit_input(void);
// Makes an input stand for a literal that did not exist when the input was made, and that does not use it.
void lit_define(Lit input, Lit value);

Lit lit_and(Lit a, Lit b);
Lit lit_or(Lit a, Lit b);
Lit lit_xor(Lit a, Lit b);
Lit lit_mux(Lit condition, Lit if_true, Lit if_false);
// The sum and the carry of a full adder.
Lit lit_xor3(Lit a, Lit b, Lit c);
Lit lit_majority(Lit a, Lit b, Lit c);
// These give one literal for all orders and groupings of the same operands.
Lit lit_all(LitList operands);
Lit lit_any(LitList operands);
Lit lit_parity(LitList operands);

// Notes that the gates below this one seldom matter, so that a brief question may take it for an input.
Lit lit_opaque(Lit a);

typedef struct {
    Lit condition, if_true, if_false;
} Mux;

bool lit_is_mux(Lit a, Mux *mux);

// Adds the inputs that the literals take their data from. It passes over the conditions of multiplexers, and
// returns false if there are any.
bool lit_inputs(LitList roots, LitList *inputs);

// Whether any of the inputs lies below the literal.
bool lit_depends_on(Lit a, LitList inputs);

// A simpler literal that equals `a` wherever `guard` holds. It follows only what is plain from the gates.
Lit lit_under(Lit guard, Lit a);
// Likewise, but it gives a constant or `a` itself.
Lit lit_decided(Lit guard, Lit a);

typedef enum { ANSWER_NEVER, ANSWER_POSSIBLE, ANSWER_UNKNOWN } Answer;

// Whether some values of the inputs make the literal true.
Answer logic_ask(Lit goal);
// Whether it is shown with brief effort that none do.
bool logic_never(Lit goal);

// Likewise, for one of many questions about the same gates.
bool logic_never_again(Lit goal);
// Likewise with more effort, for a question on which much other work depends.
bool logic_firmly_never(Lit goal);
// Likewise with less effort, for a question that is likely to end in "no", and whose answer only saves work.
bool logic_plainly_never(Lit goal);

// Says, just after logic_begin, that most questions will have a model. The solver then starts from the
// inputs.
void logic_expect_models(void);

// Values of all the inputs.
typedef struct Model Model;

// One that makes the goal true, and as many of the wishes as it can, the first before the later ones. NULL if
// none is found. `seed` picks the values that do not matter.
Model *logic_model(Lit goal, LitList wishes, uint64_t seed);
bool model_holds(Model *model, Lit a);

#endif
