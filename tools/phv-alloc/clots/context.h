// What the passes that choose CLOTs and deparser constants share. bypass.c gives their order.
#ifndef PHV_ALLOC_CLOTS_CONTEXT_H
#define PHV_ALLOC_CLOTS_CONTEXT_H

#include "pipefit/expr.h"
#include "pipefit/liveness.h"
#include "pipefit/parde.h"

// A state that starts so many bytes after another does.
typedef struct {
    const State *state;
    uint32_t distance;
} Neighbour;

// Where a parser state lies in the packet and among the other states. Distances are in bytes.
typedef struct {
    uint32_t advance, extent; // what it consumes; what it is sure to have
    uint32_t min_depth,
        max_depth; // where it can start; the maximum stops at the depth that CLOTs cannot pass
    Set later;     // the states that may follow it, itself too if it is in a loop
    LIST_OF(Neighbour) neighbours; // itself, and those whose CLOTs could come too near to its own
} StatePosition;

// A statement that writes a field.
typedef struct {
    State *state; // NULL in an action
    StmtList *body;
    const Expr *target, *value; // the result of a call has no value
} Writer;

typedef LIST_OF(Writer) WriterList;

// A checksum that the deparser computes, which several Emits may have.
typedef struct {
    const Expr *update;
    ExprList args; // as they are rewritten
} DeparserChecksum;

// Who reads one bit of a field.
typedef struct {
    bool is_read;   // by a table, or by the deparser other than in a header or a checksum
    bool is_pinned; // it must go out of a container
    DeparserChecksum *sum;
    uint32_t place; // how many bits of the sum's data stand before it
} BitUse;

// What is known of one thread.
typedef struct {
    const Chip *chip;
    Pipe *pipe;
    const Thread *thread;
    StatePosition *positions; // by state
    WriterList *writers;      // by field
    BitUse **uses;            // by field and bit
    LIST_OF(DeparserChecksum *) sums;
    ExternList parser_checksums;
} ClotContext;

// One bit of an Emit. It has no field in padding or in a checksum.
typedef struct {
    const Expr *part;
    Field *field;
    uint32_t bit;
} EmitBit;

typedef struct {
    uint32_t benefit; // of having it in a CLOT; 0 if it must come from a container
    bool can_start;   // a cut before it splits no field that a table touches
    bool is_summed;   // by the checksum of its ParsedEmit
    uint32_t place;   // then, how many bits of that one's data stand before it
} EmitByte;

// A state that makes an Emit's header valid, and the byte of that state at which the Emit starts.
typedef struct {
    State *state;
    int32_t start;
} ExtractSite;

// An Emit of which some bytes are as the packet had them.
typedef struct {
    Emit *emit;
    uint32_t order; // among the deparser's
    LIST_OF(ExtractSite) sites;
    LIST_OF(EmitByte) bytes;
    DeparserChecksum *sum; // the one checksum that can take its bytes from a CLOT
} ParsedEmit;

// The bytes of an Emit from `first` up to `end`. It is empty once it has been trimmed away.
typedef struct {
    const ParsedEmit *parsed;
    uint32_t first, end;
} Clot;

typedef LIST_OF(Clot) ClotList;

ClotContext clot_context_of(const Chip *chip, Pipe *pipe, const Thread *thread);
StatePosition *find_positions(const Chip *chip, const Pipe *pipe, const Thread *thread);
// Fills in `max_depth`, up to `limit`.
void find_greatest_depths(const Pipe *pipe, const Parser *parser, StatePosition *positions, uint32_t limit);
// The Emit's bits, in wire order.
const EmitBit *emit_bits(const Emit *emit, uint32_t *byte_count);
bool writes_bit(Writer writer, uint32_t bit);
// Whether an action may set the flag.
bool is_set_by_tables(const ClotContext *context, const Field *flag);

bool body_writes(StmtList body, const Field *field);
// Removes the Emits that never go out. False if there are none.
bool drop_dead_emits(const ClotContext *context);

// The longest CLOTs that the Emits could have, if there were no others.
ClotList find_candidates(const ClotContext *context);
uint32_t clot_benefit(Clot clot);
// The same CLOT, without the bytes at either end at which none should start or stop.
Clot clot_normalised(Clot clot);
// Shrinks and drops candidates until the chip can have them all.
ClotList choose_clots(const ClotContext *context, ClotList candidates);

// Puts `value` in place of as many bits of the parts, after the first `start`.
void replace_bits(ExprList *parts, uint32_t start, Expr *value);
// Has the parser fill the CLOTs, and the deparser emit and sum them.
void rewrite_with_clots(const ClotContext *context, ClotList clots);
// Has the deparser emit its own constants for bytes that never vary. False if there are none.
bool emit_constants(const ClotContext *context);

#endif
