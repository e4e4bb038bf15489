// A forward gen-kill dataflow analysis over the bits of one container.
//
// The caller says where bits are generated, as by a write, and where they are killed. The analysis finds the
// bits that reach each point. It also tracks the flags of the packets in which they do, and so leaves out
// paths that no packet takes.
#ifndef IR_CHECK_DATAFLOW_H
#define IR_CHECK_DATAFLOW_H

#include "cfg.h"

// Some bits, and the literals that are possible in the packets that have them. With no bits there is no fact.
typedef struct {
    uint32_t bits;
    Set packets; // never changed in place
} Fact;

typedef struct {
    Fact entering, leaving;
    uint32_t killed; // these bits do not leave the point, even if they start there
} PointFacts;

typedef struct {
    const Cfg *cfg;
    PointFacts *at; // by point
    Set worklist;
} Dataflow;

Dataflow dataflow_new(const Cfg *cfg);
// Generates the fact as packets leave the point.
void dataflow_gen(const Dataflow *flow, uint32_t point, Fact fact);
// Generates these bits in all packets that leave the point.
void dataflow_gen_all(const Dataflow *flow, uint32_t point, uint32_t bits);
void dataflow_kill(const Dataflow *flow, NumberList points, uint32_t bits);
// Finds the facts of the points up to `last`.
void dataflow_solve(const Dataflow *flow, uint32_t last);
// Whether the flag may have the value in a packet that has the fact. True too if it is NULL or no flag.
bool fact_allows(const Cfg *cfg, Fact fact, const Field *flag, bool value);

#endif
