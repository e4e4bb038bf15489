// What may have become of each slice's bits on the way to some point of a thread.
#ifndef IR_CHECK_CONTENTS_H
#define IR_CHECK_CONTENTS_H

#include "check.h"

// Masks of the slice's container.
typedef struct {
    uint32_t held;  // its field may have been written here
    uint32_t dirty; // something else may have been written here since, or before any write
    uint32_t lost;  // both: a value of the field may be gone
} Content;

// By the place of a slice in the allocation. NULL where no packet comes.
typedef Content *Contents;

typedef struct {
    uint32_t slice;
    bool by_tables; // a table's write counts, and not only the parser's
} Mate;

typedef struct {
    LIST_OF(Mate) mates;  // the other slices of its container, unless they are declared apart
    const Field *spoiler; // the last field seen to spoil it
} SliceFacts;

typedef struct {
    Checker *checker;
    SliceList slices;
    SliceFacts *facts;
    NumberList *by_field; // the places of a field's slices
} Tracker;

Tracker tracker_new(Checker *checker);
Contents contents_new(const Tracker *tracker);
// Returns whether `*into` has changed.
bool contents_merge(const Tracker *tracker, Contents *into, const Content *from);
// The bits of its container in which a slice has some of an OP_FIELD.
uint32_t slice_share(const Slice *slice, const Expr *bits);
void contents_spoil(Tracker *tracker, Contents contents, uint32_t slice, uint32_t mask, const Field *spoiler);

// What the thread's parsers may leave. Also checks that each extraction is one that the chip can make.
Contents parser_contents(Tracker *tracker, const Thread *thread);

#endif
