// What the printers of this folder share.
#ifndef ASM_EMIT_MATCH_TEXT_H
#define ASM_EMIT_MATCH_TEXT_H

#include "../phv.h"
#include "match.h"

// A table's section is at depth 1, and its keys here.
enum { TABLE_DEPTH = 2 };

// keys.c
// As context.json names it, in double quotes.
const char *key_string(const Key *key);
const char *key_piece_text(const Emitter *emitter, const Table *table, const KeyPiece *piece);
void emit_key_order(const Emitter *emitter, const Table *table);
// Where an OP_FIELD within one container lies.
Piece piece_of(const Emitter *emitter, const Expr *bits);

// crossbar.c
// With the key, on either crossbar, and the inputs of its hash units.
void emit_table_crossbar(const Emitter *emitter, const LogicalTable *logical);
// A user's groups, and the tables of its hash group, for a gateway that prints its own columns.
void emit_crossbar_groups(const Emitter *emitter, uint32_t depth, const CrossbarUse *use);
void emit_hash_group(const Emitter *emitter, uint32_t depth, const CrossbarUse *use);

// memory.c
// `row`, `bus` and, if there are any, `column`.
void emit_rows(const Emitter *emitter, uint32_t depth, MemoryRowList rows);
const char *number_list(NumberList numbers);

// lookup.c
void emit_hashed_lookup(const Emitter *emitter, const LogicalTable *logical);
void emit_tcam_words(const Emitter *emitter, const LogicalTable *logical);
// `format`, of overhead that lies side by side.
void emit_overhead_format(const Emitter *emitter, uint32_t depth, OverheadFieldList overhead);

// gateway.c
void emit_gateway(const Emitter *emitter, uint32_t depth, const LogicalTable *logical);
// Of a hash action: where control goes when it runs, and when its gateway passes it by.
const LogicalTable *after_payload(const LogicalTable *logical);
const LogicalTable *after_bypass(const LogicalTable *logical);

// next.c
// `hit` and `miss`.
void emit_successors(const Emitter *emitter, const LogicalTable *logical);

// entries.c
void emit_constant_entries(const Emitter *emitter, const LogicalTable *logical);

#endif
