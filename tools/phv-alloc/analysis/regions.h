// Regions of a control: where a new table can be inserted so that it runs before, or after, a set of others.
#ifndef PHV_ALLOC_REGIONS_H
#define PHV_ALLOC_REGIONS_H

#include "analysis.h"

// The statements of a block from `first` up to `end`.
typedef struct {
    StmtList *block;
    uint32_t first, end;
} Region;

Set tables_using(const Analysis *analysis, const FieldInfo *info);
// The earliest stage in which one of the tables is expected.
uint32_t first_stage_of(const Analysis *analysis, Set tables);
// The fewest statements that hold all the tables, in a block that starts at least a stage before them. With
// `is_outermost`, in the thread's own block.
Region region_around(const Analysis *analysis, Gress gress, Set tables, bool is_outermost);

// The tables that the region applies, with those in their branches.
Set tables_in(const Analysis *analysis, Region region);
// An apply of a new keyless table that runs the clause, to be inserted beside `neighbour`. Such a table,
// which only initialises or spills, is called housekeeping in the IR.
Stmt *housekeeping_for(const Analysis *analysis, const Stmt *neighbour, StmtList clause);

#endif
