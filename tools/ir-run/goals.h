// What an invented test should reach, and what has become of each.
#ifndef IR_RUN_GOALS_H
#define IR_RUN_GOALS_H

#include "pipefit/ir.h"
#include "pipefit/map.h"

typedef enum { GOAL_BRANCH, GOAL_TRANSITION, GOAL_ACTION, GOAL_KIND_COUNT } GoalKind;

// In the order in which one outweighs another.
typedef enum {
    GOAL_NOT_SET_UP, // the solver has found no test for it
    GOAL_UNDEFINED,  // every packet that it has found depends on something undefined
    GOAL_CIRCLES,
    GOAL_OUT_OF_WORK,
    GOAL_OUT_OF_TRIALS,
    GOAL_UNREACHABLE,
    GOAL_REACHED,
} GoalState;

typedef struct {
    GoalKind kind;
    const void *subject; // see SubjectList
    const void *choice;  // the table, the statement or the state that chooses between it and others
    const char *name;
    Pos pos;
    const char *pipe;
    Gress gress;
    GoalState state;
    uint32_t tries;
} Goal;

typedef struct {
    LIST_OF(Goal *) all;
    Map by_subject;
} Goals;

Goals goals_of(const Module *module);
// Changes the state, unless it has one that outweighs this.
void goal_note(Goal *goal, GoalState state);

static inline bool goal_is_open(const Goal *goal) {
    return goal->state < GOAL_UNREACHABLE;
}

// Lists those that are not reached, and the totals, as comments of a test.
void goals_print(const Goals *goals);

#endif
