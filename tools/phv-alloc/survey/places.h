// Where in a control a table can be put so that it runs before, or after, some others.
#ifndef PHV_ALLOC_PLACES_H
#define PHV_ALLOC_PLACES_H

#include "survey.h"

// The statements of a block from `first` up to `end`.
typedef struct {
    StmtList *block;
    uint32_t first, end;
} Place;

Set tables_touching(const Survey *survey, const Need *need);
// The earliest in which one of the tables is expected.
uint32_t first_stage_of(const Survey *survey, Set tables);
// The fewest statements that hold all the tables, in a block that starts at least a stage before them. With
// `is_outermost`, in the thread's own block.
Place place_around(const Survey *survey, Gress gress, Set tables, bool is_outermost);

// With those under them.
Set tables_in(const Survey *survey, Place place);
// An apply of a new table that is to stand beside that statement.
Stmt *housekeeping_for(const Survey *survey, const Stmt *neighbour, StmtList clause);

#endif
