// Editing all the code of a thread's control.
#ifndef IR_CONVERT_SYMBOLIC_EDIT_H
#define IR_CONVERT_SYMBOLIC_EDIT_H

#include "pipefit/ir.h"

// Edits each list of statements in the thread's control and actions, inner lists first.
typedef StmtList (*CodeEditor)(StmtList stmts, void *context);
void edit_control(const Pipe *pipe, Thread *thread, CodeEditor edit, void *context);

#endif
