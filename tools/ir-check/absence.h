// Which headers a gateway's outcome shows to be absent.
#ifndef IR_CHECK_ABSENCE_H
#define IR_CHECK_ABSENCE_H

#include "pipefit/ir.h"
#include "pipefit/set.h"

typedef struct {
    const Pipe *pipe;
    Set *parsed_with; // by header: those that a parser can extract from the same packet
    Set changed;      // the headers whose validity an action writes
    Set added;        // and those that one may make valid
} Absence;

Absence absence_of(const Pipe *pipe);
// Adds the headers that the packet has never had, if the condition has this value.
void add_absent_headers(const Absence *absence, const Expr *condition, bool holds, Set absent);

#endif
