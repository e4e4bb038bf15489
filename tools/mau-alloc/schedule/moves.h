// The moves by which the search goes from one run to the next.
#ifndef MAU_ALLOC_MOVES_H
#define MAU_ALLOC_MOVES_H

#include "run.h"

typedef enum {
    // These concern all the tables.
    MOVE_RERANK,        // rank by deadlines, from packing the run backwards
    MOVE_PROMOTE_PATHS, // raise the tables of the critical paths, and renew any deadlines
    MOVE_INTERLEAVE, // raise those, and part neighbours in the program, which tend to need the same resources
    MOVE_RESTYLE,    // raise those, and turn over one of the strategy's rules
    MOVE_RESTART,    // forget all earlier moves, interleave, and turn over some rules
    // These answer one delay.
    MOVE_PROMOTE, // raise a table that was kept waiting, with those that it waited for
    MOVE_DEMOTE,  // lower a table that took its room
} MoveKind;

typedef enum {
    RULE_FILLS_STAGES,
    RULE_SPLITS_EAGERLY,
    RULE_DEFERS_SPLITS,
    RULE_AVOIDS_LONG_LOCKS,
    RULE_PREFERENCE,
    RULE_RANKS_BY_LAST_PART,
} StrategyRule;

typedef struct {
    MoveKind kind;
    uint32_t stage;      // the stages before it stay as they are
    const Node *node;    // the one to raise or lower
    StrategyRule rule;   // the one to turn over
    Gress early;         // as for find_deadlines
    uint32_t head_start; // likewise
    uint32_t strength;   // of a promotion: as many stages of height as it is worth
    uint32_t rules;      // of a restart: a bit for each rule that it turns over
} Move;

typedef LIST_OF(Move) MoveList;

// Those that might bring the run down to `target` stages, in the order in which to try them.
MoveList moves_from(const Run *run, uint32_t target);
// A MOVE_RESTART. Different numbers give different ones.
Move fresh_start(uint32_t number);
// `turn` counts the moves of a search, so that each interleaving is another.
RunPlan plan_of_move(const Run *run, Move move, uint32_t target, uint32_t turn);
// By table, whether it lies on a critical path that overruns `target` stages.
bool *critical_tables(const Run *run, uint32_t target);

#endif
