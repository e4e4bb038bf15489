// Names that the printers of parsers and deparsers share.
#ifndef ASM_EMIT_PARDE_TEXT_H
#define ASM_EMIT_PARDE_TEXT_H

#include "../phv.h"
#include "parde.h"
#include "pipefit/parde.h"

// As the control plane knows it.
const char *extern_public_name(const Extern *unit);

#endif
