// What the printers of this folder share.
#ifndef ASM_EMIT_ATTACHED_TEXT_H
#define ASM_EMIT_ATTACHED_TEXT_H

#include "attached.h"

// The name under which a table's action runs a program of a register.
const char *program_word(uint32_t slot);
// The name of the `stateful` table that shares a selector's memory.
const char *selector_register_word(const AttachedMemory *selector);
// The keys of a `stateful` section from `format` on, at `depth`. `memory` may be a selector's.
void emit_stateful_programs(const Emitter *emitter, uint32_t depth, const AttachedMemory *memory);

#endif
