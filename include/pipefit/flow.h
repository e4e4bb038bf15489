// Which tables can run after which. From `pipe` on.
#ifndef PIPEFIT_FLOW_H
#define PIPEFIT_FLOW_H

#include "pipefit/ir.h"
#include "pipefit/set.h"

// Sets hold table IDs.
typedef struct {
    Set after;         // those that a packet can run later, were no action to exit
    Set *after_action; // likewise for each action; empty for one that exits
    TableList parents; // those in whose branches it stands
    uint32_t place;    // in `order`
    uint32_t apply_count;
} TableFlow;

typedef struct {
    TableList order;   // the tables that are applied, each after all that can precede it
    TableFlow *tables; // by ID
} Flow;

Flow *flow_of(const Pipe *pipe);

// Whether one packet can run `first` and later `second`.
static inline bool table_can_precede(const Flow *flow, const Table *first, const Table *second) {
    return set_has(flow->tables[first->id].after, second->id);
}

// Whether no packet runs both.
static inline bool tables_exclude(const Flow *flow, const Table *a, const Table *b) {
    return a != b && !table_can_precede(flow, a, b) && !table_can_precede(flow, b, a);
}

// By table: others that no packet runs along with it, as the flags that guard it show.
const Set *flagged_exclusions(const Pipe *pipe, const Flow *flow);
static inline bool flags_exclude(const Set *exclusions, const Table *a, const Table *b) {
    return set_has(exclusions[a->id], b->id) || set_has(exclusions[b->id], a->id);
}

bool table_can_exit(const Table *table);

// These serve at `midend` too.
bool action_can_hit(const Table *table, uint32_t action);
bool action_can_be_default(const Table *table, uint32_t action);
// Whether the branch, or with NULL none, can be the one that follows the action.
bool branch_can_follow(const Stmt *apply, const Branch *branch, uint32_t action);
// For a loop over an apply's outcomes: its branches, and then NULL for the outcomes that have none.
static inline Branch *branch_or_none(const Stmt *apply, uint32_t index) {
    return index < apply->branches.len ? apply->branches.at[index] : NULL;
}
// The tables that the applies name, with those in their branches. One that is applied twice is listed twice.
TableList tables_applied(StmtList applies);
// The body that a gateway's outcome, or a table's hit or miss, leads to. Empty if there is none.
StmtList body_on(const Stmt *apply, bool is_hit);

#endif
