// The text of a table's actions, and of the paths that their data takes.
#ifndef ASM_EMIT_ACTION_H
#define ASM_EMIT_ACTION_H

#include "../emit.h"

// `action_bus`, `action`, `instruction`, `actions` and the default action, at depth 2. They go in the table
// that has the overhead fields, whose name is `owner`: a ternary table's indirection table, or else itself.
void emit_actions(const Emitter *emitter, const LogicalTable *logical, const char *owner);
// `hash_dist`, at depth 2, if there is any. A ternary table and its indirection table both need it.
void emit_hash_units(const Emitter *emitter, const LogicalTable *logical);
// The whole section, at depth 1, if the table has an action table to print.
void emit_action_table(const Emitter *emitter, const LogicalTable *logical);
// The keys of a constant entry that concern its action.
void emit_entry_action(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                       const Entry *entry);

// NULL if the table has none for this.
const HashUnit *hash_unit_for(const LogicalTable *logical, HashOutput output);
// An item of `hash_dist`. The unit for a selector's modulus is left to the selector's section.
const char *hash_unit_text(const HashUnit *unit);
// As the control plane names it. A call's index must be spelt so.
const char *asm_parameter_name(const Table *table, uint32_t action, uint32_t parameter);

#endif
