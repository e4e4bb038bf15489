// Plans the gateways that test some nested conditions together.
//
// tests.c breaks the conditions into a decision graph of small tests, chain.c covers that graph with
// gateways, rows.c finds each gateway's rows, and inputs.c lays out its input bits.
#ifndef MAU_ALLOC_GATEWAY_H
#define MAU_ALLOC_GATEWAY_H

#include "pipefit/layout.h"

// A condition, and the outcome on which control goes on to the next.
typedef struct {
    Table *table;
    bool holds;
} Guard;

typedef LIST_OF(Guard) GuardList;

// Where a row leads. If it `leaves` the chain, `number` is that of the guard that has failed, or the number
// of guards if all have held. Otherwise it is that of a later gateway of the chain.
typedef struct {
    bool leaves;
    uint32_t number;
} RowTarget;

typedef struct {
    const Gateway *gateway;     // its rows lead nowhere yet
    LIST_OF(RowTarget) targets; // for each row, and last for a miss
} PlannedGateway;

typedef LIST_OF(PlannedGateway) GatewayChain;

// Control enters at the first gateway. The chain is empty if a stage has too few gateways. Exits 2 if the
// allocation does not let gateways test the conditions.
GatewayChain plan_gateways(const Layout *layout, GuardList guards);

// The miss counts as the row after the last.
static inline GatewayRow *gateway_row(const Gateway *gateway, uint32_t index) {
    return index < gateway->rows.len ? gateway->rows.at[index] : gateway->miss;
}

#endif
