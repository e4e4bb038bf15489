// Hint files: how a later tool, or a user, steers an earlier one.
#ifndef PIPEFIT_HINTS_H
#define PIPEFIT_HINTS_H

#include "pipefit/ir.h"

// The hints of all these files that concern the pipe (any, if it is NULL), without repeats. Exits 2 on a bad
// file.
HintList hints_load(TextList paths, const char *pipe);
// Adds a copy of the hint, with `rerun` filled in, unless the list has one that asks for the same.
void hints_add(HintList *hints, Hint hint);
// Does nothing if the path is NULL.
void hints_save(const char *path, HintList hints);
// The fields that a hint names. A name that matches none draws a warning.
FieldList hint_fields(const Hint *hint, const Pipe *pipe);
// Warns of each table that a hint names and the pipe lacks.
void hints_check_tables(HintList hints, const Pipe *pipe);
// The name of the tool that heeds hints of this kind.
const char *hint_tool(HintKind kind);

#endif
