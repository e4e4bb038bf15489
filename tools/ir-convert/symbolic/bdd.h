// Reduced ordered binary decision diagrams, within a bound on work.
#ifndef IR_CONVERT_SYMBOLIC_BDD_H
#define IR_CONVERT_SYMBOLIC_BDD_H

#include "pipefit/list.h"
#include "pipefit/map.h"

// A Boolean function. Equal functions have equal numbers.
typedef uint32_t Bdd;

enum { BDD_FALSE, BDD_TRUE };

typedef struct {
    uint32_t variable;
    Bdd if_false, if_true;
} BddNode;

// Zeroed, it is empty.
typedef struct {
    LIST_OF(BddNode) nodes;
    Map unique, computed, by_name; // the unique table, the computed table, and the variables
    uint32_t variables, work;
} BddManager;

// Once this holds, no result means anything.
bool bdd_is_exhausted(const BddManager *bdds);
// The variable that these bytes name. Variables are ordered as they are first asked for.
Bdd bdd_variable(BddManager *bdds, const void *name, size_t size);
Bdd bdd_ite(BddManager *bdds, Bdd condition, Bdd if_true, Bdd if_false);

static inline Bdd bdd_not(BddManager *bdds, Bdd a) {
    return bdd_ite(bdds, a, BDD_FALSE, BDD_TRUE);
}

static inline Bdd bdd_and(BddManager *bdds, Bdd a, Bdd b) {
    return bdd_ite(bdds, a, b, BDD_FALSE);
}

static inline Bdd bdd_or(BddManager *bdds, Bdd a, Bdd b) {
    return bdd_ite(bdds, a, BDD_TRUE, b);
}

static inline Bdd bdd_xor(BddManager *bdds, Bdd a, Bdd b) {
    return bdd_ite(bdds, a, bdd_not(bdds, b), b);
}

#endif
