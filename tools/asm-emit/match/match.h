// The text of tables and gateways, and of the crossbar and the memories for all who use them.
#ifndef ASM_EMIT_MATCH_H
#define ASM_EMIT_MATCH_H

#include "../emit.h"

// With its gateway, and its indirection, action and attached tables.
void emit_logical_table(const Emitter *emitter, const LogicalTable *logical);
// Lines of the `phv` section. The assembler knows a key by its field's name, so a key that is a slice or a
// temporary, or that shares its field with another, gets a name of its own.
void emit_key_aliases(const Emitter *emitter, Gress gress);

// `input_xbar:`, with the groups, hash tables and hash groups of all the uses. Nothing if there are none.
void emit_crossbar(const Emitter *emitter, uint32_t depth, CrossbarUseList uses);
// `row`, `column`, `vpns` and `home_row` of an action table.
void emit_action_memory(const Emitter *emitter, uint32_t depth, const MemoryUse *use);
// `row`, `column` and `maprams` of a counter, meter, register or selector.
void emit_attached_memory(const Emitter *emitter, uint32_t depth, const MemoryUse *use);
// A selector's section has no such key.
void emit_home_rows(const Emitter *emitter, uint32_t depth, const MemoryUse *use);
void emit_color_memory(const Emitter *emitter, uint32_t depth, MemoryRowList rows, bool is_by_stats);

// The lines of an action that say what follows it.
void emit_action_successors(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                            uint32_t action);

#endif
