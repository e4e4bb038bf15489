// For each slice of the allocation, the points that write it, clobber it and read it. Masks are of the
// slice's container.
#ifndef IR_CHECK_ACCESSES_H
#define IR_CHECK_ACCESSES_H

#include "dataflow.h"

typedef struct {
    uint32_t point, mask;
    const Field *field; // that is being written
} SliceWrite;

enum { MAX_GUARDS = 3 };

typedef struct {
    uint32_t point, mask;
    uint32_t zeros;  // the bits beside it that arithmetic takes too
    bool needs_zero; // if nothing has written the field
    Pos pos;
    const Field *guards[MAX_GUARDS]; // it counts only if these flags are set; any may be NULL
} SliceRead;

typedef struct {
    const Slice *slice;
    NumberList neighbours;                // the other slices of its container, unless they are declared apart
    LIST_OF(SliceWrite) writes, clobbers; // of its own field; of anything else
    LIST_OF(SliceRead) reads;
} SliceAccesses;

typedef struct AllAccesses {
    SliceAccesses *at;    // by the place of a slice in the allocation
    NumberList *by_field; // the places of a field's slices
} AllAccesses;

const AllAccesses *accesses_of(Checker *checker);
// The bits of its container in which a slice has some of an OP_FIELD.
uint32_t slice_share(const Slice *slice, const Expr *bits);
// Notes the part of another field's write that touches the slice, if any.
void note_clobber(SliceAccesses *accesses, SliceWrite write);
// Notes what a parser state writes. Also checks that each extraction is one that the chip can make.
void note_parser_writes(Checker *checker, const AllAccesses *all, const State *state, uint32_t point);

// Generates the slice's bits wherever its field is written, and kills them where its header is not valid.
void dataflow_gen_values(const Dataflow *flow, const SliceAccesses *accesses);
// Kills all bits where nobody may rely on the field any more, because its header is not valid.
void dataflow_kill_invalid(const Dataflow *flow, const Field *field);

#endif
