// Hints for keys that lie in too many bytes.
#ifndef MAU_ALLOC_SCATTER_H
#define MAU_ALLOC_SCATTER_H

#include "pipefit/layout.h"

// Asks for each key to be packed that is scattered over all the bytes of its crossbar, or more.
HintList hints_for_scattered_keys(const Pipe *pipe, const Layout *layout);

#endif
