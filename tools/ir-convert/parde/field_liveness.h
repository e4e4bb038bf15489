// Which fields a parser at `midend` may still read.
#ifndef IR_CONVERT_PARDE_FIELD_LIVENESS_H
#define IR_CONVERT_PARDE_FIELD_LIVENESS_H

#include "graph.h"

typedef struct {
    FieldList fields; // all that the parser reads
    bool **on_entry;  // by a state's ID, then by a place in `fields`
} FieldLiveness;

// Unrolling keeps the constants of live fields only, since those of others would just multiply the nodes.
FieldLiveness find_field_liveness(const Pipe *pipe, const Parser *parser);

#endif
