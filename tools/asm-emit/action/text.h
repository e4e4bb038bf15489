// What the printers of this folder share.
#ifndef ASM_EMIT_ACTION_TEXT_H
#define ASM_EMIT_ACTION_TEXT_H

#include "action.h"

enum { TABLE_DEPTH = 2, ENTRY_WORD_BITS = 128 };

// Without its dash.
const char *operation_text(const Operation *operation);
// `action_bus`, with the routes of the action table if `is_entry`, and otherwise with the others.
void emit_action_bus(const Emitter *emitter, const LogicalTable *logical, bool is_entry);
// Bits of an action table's entry, within one of its words.
const char *entry_bits_text(uint32_t lo, uint32_t width);

#endif
