// The text of counters, meters, filters, selectors and registers, and of the calls to them. Each of these
// does nothing for a table that has none.
#ifndef ASM_EMIT_ATTACHED_H
#define ASM_EMIT_ATTACHED_H

#include "../emit.h"

// `stats:`, `meter:`, `meter_color:`, `stateful:`, `selector:` and `selector_length:`. They belong to the
// table that has the `format:`, which for a ternary table is its indirection.
void emit_attached_calls(const Emitter *emitter, uint32_t depth, const LogicalTable *logical);
// The lines of one action that call them, each starting with "- ".
void emit_attached_instructions(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                                const Action *action);
// The tables themselves, after the logical table and at its depth.
void emit_attached_tables(const Emitter *emitter, uint32_t depth, const LogicalTable *logical);

// The assembler's name for the table that holds the memory of `unit`, which may be a register action. A
// result is NAME(lo..hi), or for a meter NAME color(lo..hi). A call's index that is a parameter is passed
// under the parameter's own name, asm_word(name), which p4_param_order must list.
const char *attached_word(const LogicalTable *logical, const Extern *unit);

#endif
