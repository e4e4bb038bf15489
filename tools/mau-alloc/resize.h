// Trying a table at another size than the declared one.
#ifndef MAU_ALLOC_RESIZE_H
#define MAU_ALLOC_RESIZE_H

#include "pipefit/ir.h"

// Each request is TABLE=SIZE. Exits 2 on one that is not, or that names no table.
void resize_tables(const Pipe *pipe, TextList requests);

#endif
