// The passes that prepare a control and its tables for cutting into clauses.
#ifndef IR_CONVERT_CONTROL_H
#define IR_CONVERT_CONTROL_H

#include "pipefit/ir.h"

// Replaces all uses of header stacks in controls, actions, keys and register actions by uses of their fields.
void expand_stacks(Pipe *pipe);
// Keeps a flag for each field that is_validated asks about. The parsers must not be converted yet.
void track_validated(Pipe *pipe);
// Makes each key a field, which is computed before the table if need be.
void lower_keys(Pipe *pipe);
// Puts a copy of `before[table->id]` before each apply of a table.
void insert_before_applies(Pipe *pipe, StmtList *before);
// Makes an ordinary table of an ALPM or ATCAM one that has constant entries, and refuses one that has others.
void check_source_entries(Pipe *pipe);
void share_profile_actions(Pipe *pipe);
// Gives each ALPM table its classifier and its partition index. The keys must be fields.
void split_alpm_tables(Pipe *pipe);

#endif
