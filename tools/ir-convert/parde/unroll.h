// What the parts of the unrolling share.
#ifndef IR_CONVERT_PARDE_UNROLL_H
#define IR_CONVERT_PARDE_UNROLL_H

#include "field_liveness.h"

// Where a node starts.
typedef struct {
    const State *state;
    uint32_t stmt;
    Expr *length; // if not NULL, the constant that the statement's varying length has here
} Point;

// The symbolic execution of the statements that become one node.
typedef struct {
    struct Unroller *unroller;
    Node *node;
    Point at;
    Values values;
    Map written;     // by field: the last statement that wrote it
    uint32_t cursor; // in bits
    bool has_failed; // an index was out of bounds, which stops the parser
    StmtList sums;   // the calls to checksums that the source state may still add to
} Run;

// The value of an expression of the source, in the node's terms.
Expr *run_read(Run *run, Expr *expr);
// The node that goes on from the point with what the run knows. NULL for no state.
Node *run_continue(const Run *run, Point point);

// Whether the statement must wait for a node of its own.
bool needs_new_node(const Run *run, const Stmt *stmt);
// `length` is the constant value of an extract's or an advance's `value`.
void run_statement(Run *run, const Stmt *stmt, const Expr *length);
// Pads each checksum's data to whole words, at the end of a source state.
void run_close_sums(Run *run);
// The most bits that an extract's varbit can take.
uint32_t varbit_room(const Stmt *extract);

// These give the node its edges.
void branch_on_select(Run *run);
void branch_on_verify(Run *run, const Stmt *verify);
void branch_on_length(Run *run, const Stmt *stmt);

#endif
