// The control-flow graph of a thread, from the start of its parser to its deparser, and what is known of its
// flags at each point.
#ifndef IR_CHECK_CFG_H
#define IR_CHECK_CFG_H

#include "check.h"
#include "pipefit/set.h"

// A flag is a bit of metadata or a header's validity that a gateway or the deparser tests. A literal is a
// flag with one of its values. A set of packets is abstracted as the literals that may be true of any of
// them.
enum { NO_LITERAL = UINT32_MAX };

// A parser state, a table's lookup, one of its outcomes, or the start or the end of the thread.
typedef struct {
    const State *state;
    const Table *table;
    const Action *action;
    bool is_outcome; // an action, or one of a gateway's two
    NumberList next;
    NumberList required; // the literals that hold for each packet that passes
    NumberList assigned; // those that it may make true; a flag's old value is gone
    Set packets;         // the literals that are possible after it; no words if it cannot be reached
} Point;

typedef struct Cfg {
    const Thread *thread;
    LIST_OF(Point) points;  // it starts at the first, and the last is the deparser
    NumberList *lookups;    // by table: a point for each apply, which those of its outcomes follow
    uint32_t *flag_numbers; // by field, from 1; 0 if it is no flag
    uint32_t literal_count;
    NumberList *found_clear; // by field: the points that clear the flag, or find it clear
} Cfg;

const Cfg *cfg_of(Checker *checker, Gress gress);
// The points of a table's action, or with NULL of its lookup.
NumberList points_of(const Cfg *cfg, const Table *table, const Action *action);
// NO_LITERAL if the field is NULL or no flag.
uint32_t literal_of(const Cfg *cfg, const Field *flag, bool value);
// Gives each point its `packets`.
void find_possible_literals(Cfg *cfg);

static inline uint32_t opposite(uint32_t literal) {
    return literal ^ 1;
}

#endif
