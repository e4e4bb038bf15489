// A stage's sections.
#ifndef ASM_EMIT_STAGE_H
#define ASM_EMIT_STAGE_H

#include "emit.h"

void emit_stage(const Emitter *emitter, const StageTiming *timing);

#endif
