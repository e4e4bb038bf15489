// Building the chip's parser states from a graph of nodes.
//
// The chip only ORs into a container, selects only on its match registers, and cannot look back in the
// packet. So a write that a later one may replace is delayed until it is final, bits that a later node tests
// are loaded as they pass, and the chip's cursor lags behind the program's while earlier bytes are still
// needed.
#ifndef IR_CONVERT_PARDE_STATES_H
#define IR_CONVERT_PARDE_STATES_H

#include "bit_liveness.h"

// What is pending on entry to a node. Each value is made of constants and of lookaheads from the chip's
// cursor.
typedef struct {
    Values unwritten; // delayed writes
    Values copied;    // what later assignments and checksums will read
    Values tested;    // what later selects will read; these may lie in match registers too
} Pending;

// One specialisation of a node, and the state that it becomes.
typedef struct {
    Node *node;
    uint32_t lag; // how many bytes the chip's cursor is behind the program's
    Pending pending;
    State *state;
} WorkItem;

// The members above `liveness` last from one attempt to the next. An attempt that fails changes them, or asks
// for writes to be deferred or for a select to be split.
typedef struct {
    Parde *parde;
    FieldList registers, scratch;
    bool uses_scratch, wants_scratch; // the registers alone have proved too few
    Map stays_in_window; // fields that wait for their select in the packet, not in a match register
    Map leaves_window;   // fields for which the cursor cannot wait
    Map set_keys;        // by value set: the bits of match registers in which every state has its key
    Map tried_keys;      // those that a set has been given so far, as text
    BitLiveness liveness;
    Map alignments; // by field: for each bit, one more than its place in the packet's bytes
    Map states;     // by node, lag and pending values
    LIST_OF(WorkItem) worklist;
    StateList made;
    ExprList to_defer;
    Node *to_split;
    bool must_retry;
} StateBuilder;

// A byte of the packet that has to be in a match register.
typedef struct {
    uint32_t offset;
    bool is_live_out; // a later node tests it
} WantedByte;

// One state's use of the match registers.
typedef struct {
    LIST_OF(WantedByte) wanted;
    uint32_t busy;         // a mask of the registers that must keep their values
    uint32_t tested;       // likewise, those that this node tests, and above them the scratch bytes
    StmtList loads;        // once chosen; then come the copies to scratch bytes
    Expr *key, *key_place; // if not NULL, the loads must bring that value to those bits of match registers
} MatchLoads;

// Notes the lookaheads and the match registers in the expression.
void match_loads_want(MatchLoads *match_loads, const Expr *expr, bool is_live_out);
// False if the registers are too few. What later nodes test goes on to the scratch bytes that are free.
bool match_loads_choose(MatchLoads *match_loads, FieldList registers, FieldList scratch, Pos pos);
// The expression with match registers in place of its lookaheads and its scratch bytes.
Expr *match_loads_apply(const MatchLoads *match_loads, Expr *expr);
// The expression with scratch bytes in place of the registers that are saved.
Expr *match_loads_follow_saves(const MatchLoads *match_loads, Expr *expr);

// The edges' bits and keys are in match registers. Gives one transition for each edge, with no next state.
void add_select(State *state, EdgeList edges);
// `source` is the call's first argument, in a match register.
Stmt *counter_load(const Stmt *call, Expr *source);

// Notes for deferral the writes of one state that the extractors cannot do as they stand.
void check_extractions(StateBuilder *builder, StmtList writes);

#endif
