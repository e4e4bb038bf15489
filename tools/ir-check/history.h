// All that a thread may do to the bits of each slice. Masks are of the slice's container.
#ifndef IR_CHECK_HISTORY_H
#define IR_CHECK_HISTORY_H

#include "trace.h"

typedef struct {
    uint32_t point, mask;
    const Field *field; // that is being written
} Change;

enum { MAX_GUARDS = 3 };

typedef struct {
    uint32_t point, mask;
    uint32_t zeros;  // the bits beside it that arithmetic takes too
    bool needs_zero; // if nothing has written the field
    Pos pos;
    const Field *guards[MAX_GUARDS]; // it counts only if these flags are set; any may be NULL
} Reading;

typedef struct {
    const Slice *slice;
    NumberList mates;               // the other slices of its container, unless they are declared apart
    LIST_OF(Change) writes, spoils; // of its own field; of anything else
    LIST_OF(Reading) readings;
} History;

typedef struct Histories {
    History *at;          // by the place of a slice in the allocation
    NumberList *by_field; // the places of a field's slices
} Histories;

const Histories *histories_of(Checker *checker);
// The bits of its container in which a slice has some of an OP_FIELD.
uint32_t slice_share(const Slice *slice, const Expr *bits);
// Notes the part of the change that touches the slice, if any.
void history_spoil(History *history, Change change);
// Notes what a parser state writes. Also checks that each extraction is one that the chip can make.
void note_parser_writes(Checker *checker, const Histories *histories, const State *state, uint32_t point);

// Starts the trace wherever the slice's field is given a value, and ends it where its header is not valid.
void trace_values(const Trace *trace, const History *history);
// Ends the trace where nobody may rely on the field any more, because its header is not valid.
void trace_forget(const Trace *trace, const Field *field);

#endif
