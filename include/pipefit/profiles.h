// Tables that share an action profile. Those of one stage share its one copy there, which takes one address
// for each packet: every hit gives one, and so does a default that the control plane sets. From `pipe` on.
#ifndef PIPEFIT_PROFILES_H
#define PIPEFIT_PROFILES_H

#include "pipefit/flow.h"

typedef enum {
    PROFILE_USED_ONCE,
    // Twice only if an entry, or a new default, has an action that takes no data. bf-p4c trusts that none
    // does.
    PROFILE_USED_IDLY,
    PROFILE_USED_TWICE,
} ProfileUse;

// By one packet that runs `first` and later `second`.
ProfileUse profile_use(const Pipe *pipe, const Flow *flow, const Table *first, const Table *second);
// Finds two tables whose use is PROFILE_USED_IDLY, and gives the second; or NULL.
const Table *idle_profile_user(const Pipe *pipe, const Table **first);

#endif
