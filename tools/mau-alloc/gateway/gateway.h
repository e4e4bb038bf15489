// From conditions to the inputs and rows of a chain of gateways.
#ifndef MAU_ALLOC_GATEWAY_H
#define MAU_ALLOC_GATEWAY_H

#include "pipefit/layout.h"

// A condition, and the outcome on which control goes on to the next.
typedef struct {
    Table *table;
    bool holds;
} Guard;

typedef LIST_OF(Guard) GuardList;

// Where a row leads: to a later gateway of the chain; out of it, when the guard so numbered fails; or, as the
// guard one past the last, to what they all guard.
typedef struct {
    bool leaves;
    uint32_t number;
} Lead;

typedef struct {
    const Gateway *gateway; // its rows lead nowhere yet
    LIST_OF(Lead) leads;    // for each row, and last for a miss
} Link;

typedef LIST_OF(Link) Chain;

// The first link starts it; it is empty if a stage has too few gateways. Exits 2 if the allocation does not
// let gateways test the conditions.
Chain plan_gateways(const Layout *layout, GuardList guards);

#endif
