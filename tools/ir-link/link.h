// The steps of linking.
#ifndef IR_LINK_H
#define IR_LINK_H

#include "pipefit/ir.h"

// The modules in the order of the program's pipes. Exits 2 unless they are all of those pipes, once each.
ModuleList order_modules(ModuleList modules);
// The first module, with the others' pipes and types added to it.
Module *merge_modules(ModuleList modules);

#endif
