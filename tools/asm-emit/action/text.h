// What the printers of this folder share.
#ifndef ASM_EMIT_ACTION_TEXT_H
#define ASM_EMIT_ACTION_TEXT_H

#include "action.h"

// The assembler delivers the immediates of a gateway's payload only if an instruction names them. This is the
// operation that does, or NULL, and the first of the immediates' bits in its slot.
typedef struct {
    const Operation *operation;
    uint32_t lo;
} PayloadReader;

PayloadReader payload_reader(const LogicalTable *logical);
// One instruction, without the leading "- " of its line.
const char *operation_text(const Operation *operation, PayloadReader reader);
// `action_bus`, with the routes of the action table if `is_entry`, and otherwise with the others.
void emit_action_bus(const Emitter *emitter, const LogicalTable *logical, bool is_entry);
// Bits of an action table's entry, within one of its words.
const char *entry_bits_text(uint32_t lo, uint32_t width);

#endif
