// The entry point of container allocation. allocate.c describes the algorithm.
#ifndef PHV_ALLOC_ALLOCATE_H
#define PHV_ALLOC_ALLOCATE_H

#include "pipefit/ir.h"

// What the command line and the module ask for.
typedef struct {
    const Chip *chip;
    HintList hints;
    bool is_trivial; // containers are unlimited
    bool replays;    // a clause may run twice, so the copies that are inserted need marks too
    bool is_verbose;
} Request;

// Sets `pipe->allocation`, and may add copies to the program. A placement, if the pipe has one, says in which
// stages fields are live. False if the fields do not fit: it has then said why, and left what it could place.
// Adds to `advice` what earlier tools could do better.
bool allocate(Pipe *pipe, const Request *request, HintList *advice);

#endif
