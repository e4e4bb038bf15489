// The printers of what lies before and after the stages.
#ifndef ASM_EMIT_PARDE_H
#define ASM_EMIT_PARDE_H

#include "../emit.h"

void emit_parsers(const Emitter *emitter);
void emit_deparsers(const Emitter *emitter);
// Its tables go under the heading of stage 0 ingress.
void emit_phase0(const Emitter *emitter);
void emit_flexible_headers(const Emitter *emitter);

#endif
