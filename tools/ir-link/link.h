// The steps of linking.
#ifndef IR_LINK_H
#define IR_LINK_H

#include "pipefit/ir.h"

// The modules in the order of the program's pipes. Exits 2 unless they are all of those pipes, once each.
ModuleList order_modules(ModuleList modules);
// Adds the pipes and the types of the other modules to the program, which is the first of them.
void merge_modules(Module *program, ModuleList modules);
// Makes one list of the constant entries that several tables have alike.
void merge_constants(Module *program);
void drop_unused_types(Module *program);

#endif
