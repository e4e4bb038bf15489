// The places at which a table is applied: what repeated_applies.c shares with its helpers.
#ifndef LIBCOMMON_CLAUSE_SITES_H
#define LIBCOMMON_CLAUSE_SITES_H

#include "pipefit/ir.h"

// A place in the control: a statement of a list, and the place of the apply that holds the list.
typedef struct Site {
    StmtList *list;
    uint32_t index;
    const struct Site *outer;
    uint32_t depth;
} Site;

typedef LIST_OF(const Site *) SiteList;

static inline Stmt *stmt_at(const Site *site) {
    return site->list->at[site->index];
}

// Whether the two do the same. With `merges`, the second list takes the first one's tables.
bool lists_alike(StmtList a, StmtList b, bool merges);
// Moves a table, with what surrounds it alike at each site, to just after the fork, under the conditions that
// led to it. False if those cannot be tested again there.
bool apply_once_by_conditions(Pipe *pipe, SiteList sites, const Site *fork);
// Returns the list without the tables that no packet reaches.
StmtList remove_unreachable(Pipe *pipe, StmtList list);

#endif
