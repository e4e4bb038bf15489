// Follows the packets to which something has happened, such as a write of some bits, along a route.
#ifndef IR_CHECK_TRACE_H
#define IR_CHECK_TRACE_H

#include "route.h"

// The bits to which it has happened, and the packets in which. With no bits there are none.
typedef struct {
    uint32_t bits;
    Set packets; // never changed in place
} Mark;

typedef struct {
    Mark entering, leaving;
    uint32_t ended; // these bits do not leave the point, even if they start there
} Station;

typedef struct {
    const Route *route;
    Station *at; // by point
    Set due;
} Trace;

Trace trace_new(const Route *route);
// It happens to these packets as they leave the point.
void trace_start(const Trace *trace, uint32_t point, Mark mark);
// Likewise, to all that do.
void trace_start_all(const Trace *trace, uint32_t point, uint32_t bits);
void trace_end(const Trace *trace, NumberList points, uint32_t bits);
// Fills the stations up to the point `last`.
void trace_run(const Trace *trace, uint32_t last);
// Whether the flag may have the value in any of the marked packets. True too if it is NULL or no flag.
bool mark_allows(const Route *route, Mark mark, const Field *flag, bool value);

#endif
