// A thread as one graph, from the start of its parser to its deparser, and what is known of its flags there.
#ifndef IR_CHECK_ROUTE_H
#define IR_CHECK_ROUTE_H

#include "check.h"
#include "pipefit/set.h"

// A flag is a bit of metadata or a header's validity that a gateway or the deparser tests. A literal is a
// flag with one of its values. Some packets are described by the set of literals that may be true of any of
// them.
enum { NO_LITERAL = UINT32_MAX };

// A parser state, a table's lookup, one of its outcomes, or a place where ways part or meet.
typedef struct {
    const State *state;
    const Table *table;
    const Action *action;
    bool is_outcome; // an action, or one of a gateway's two
    NumberList next;
    NumberList required; // the literals that hold for each packet that passes
    NumberList assigned; // those that it may make true; a flag's old value is gone
    Set packets;         // those that leave it; no words if there are none
} Point;

typedef struct Route {
    const Thread *thread;
    LIST_OF(Point) points;  // it starts at the first, and the last is the deparser
    NumberList *lookups;    // by table: a point for each apply, which those of its outcomes follow
    uint32_t *flag_numbers; // by field, from 1; 0 if it is no flag
    uint32_t literal_count;
    NumberList *denials; // by field: the points that clear the flag, or find it clear
} Route;

const Route *route_of(Checker *checker, Gress gress);
// The points of a table's action, or with NULL of its lookup.
NumberList points_of(const Route *route, const Table *table, const Action *action);
// NO_LITERAL if the field is NULL or no flag.
uint32_t literal_of(const Route *route, const Field *flag, bool value);
// Gives each point its `packets`.
void find_packets(Route *route);

static inline uint32_t opposite(uint32_t literal) {
    return literal ^ 1;
}

#endif
