// Which bits of which fields are still to be read.
#ifndef PIPEFIT_LIVENESS_H
#define PIPEFIT_LIVENESS_H

#include "pipefit/ir.h"
#include "pipefit/set.h"

// The bits that are live at one point.
typedef struct {
    Set read;     // something reads them, whatever the packet
    Set if_valid; // they are read only if their header is valid, and nothing on the way makes it so
} Live;

typedef struct Liveness Liveness;

struct Liveness {
    const Pipe *pipe;
    uint32_t *first_bit; // by field: the number, in a Live's sets, of its bit 0
    uint32_t bit_count;

    // Each may be NULL. They are given what is live after a statement that assigns or calls, or after an
    // action.
    void (*visit_stmt)(const Liveness *liveness, Stmt *stmt, Live after);
    void (*visit_action)(const Liveness *liveness, const Table *table, uint32_t action, Live after);
    void *context;
};

Liveness liveness_new(const Pipe *pipe);
// Walks a thread backwards from its deparser, and returns what is live when its control starts. A statement
// whose result is not live makes nothing live. At any level.
Live liveness_walk(Liveness *liveness, const Thread *thread);
// Whether any bit of an OP_FIELD is live.
bool is_live(const Liveness *liveness, Live live, const Expr *bits);

// The fields that @pa_no_init frees from starting as zero.
FieldList uninitialised_fields(const Pipe *pipe);

// Removes what has no effect on any packet, and narrows what has little. Tables and externs that the control
// plane sees all stay.
void remove_dead_code(Pipe *pipe);

#endif
