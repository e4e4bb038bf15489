// Editing all the code of controls.
#ifndef IR_CONVERT_SYMBOLIC_EDIT_H
#define IR_CONVERT_SYMBOLIC_EDIT_H

#include "pipefit/stmt.h"

typedef StmtList (*CodeEditor)(StmtList stmts, void *context);
// Edits the list and each list within it, inner lists first.
StmtList edit_nested(StmtList stmts, CodeEditor edit, void *context);
// Likewise, for the thread's control and actions.
void edit_control(const Pipe *pipe, Thread *thread, CodeEditor edit, void *context);
// And for those of every thread.
void edit_controls(const Pipe *pipe, CodeEditor edit, void *context);

// Rewrites what the statements read, and those within them.
void rewrite_reads(StmtList stmts, ExprRewriter rewrite, void *context);
// Likewise, for every control, key, action and register action.
void rewrite_control_reads(const Pipe *pipe, ExprRewriter rewrite, void *context);

#endif
