// Where in a control a table can be put so that it runs before, or after, some others.
#ifndef PHV_ALLOC_REGIONS_H
#define PHV_ALLOC_REGIONS_H

#include "analysis.h"

// The statements of a block from `first` up to `end`.
typedef struct {
    StmtList *block;
    uint32_t first, end;
} Region;

Set tables_using(const Analysis *analysis, const FieldInfo *info);
// The earliest in which one of the tables is expected.
uint32_t first_stage_of(const Analysis *analysis, Set tables);
// The fewest statements that hold all the tables, in a block that starts at least a stage before them. With
// `is_outermost`, in the thread's own block.
Region region_around(const Analysis *analysis, Gress gress, Set tables, bool is_outermost);

// With those under them.
Set tables_in(const Analysis *analysis, Region region);
// An apply of a new table that is to stand beside that statement.
Stmt *housekeeping_for(const Analysis *analysis, const Stmt *neighbour, StmtList clause);

#endif
