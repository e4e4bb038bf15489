// What the printers of this folder share.
#ifndef ASM_EMIT_MATCH_TEXT_H
#define ASM_EMIT_MATCH_TEXT_H

#include "../phv.h"
#include "match.h"

// keys.c
// The assembler's name for a key's field.
const char *key_word(const Table *table, uint32_t index);
// As context.json names it, in double quotes.
const char *key_string(const Table *table, const Key *key);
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

// lookup.c
void emit_hashed_lookup(const Emitter *emitter, const LogicalTable *logical);
void emit_tcam_words(const Emitter *emitter, const LogicalTable *logical);
// `format`, of overhead that lies side by side.
void emit_overhead_format(const Emitter *emitter, uint32_t depth, OverheadFieldList overhead);

// atcam.c
// The SRAMs of a way, each after a comma.
const char *partition_way_rams(const MatchLayout *match, uint32_t way);
void emit_partitions(const Emitter *emitter, const Table *table);
// An item of an ALPM table's `context_json`.
const char *excluded_fields_text(const Table *table);

// gateway.c
void emit_gateway(const Emitter *emitter, uint32_t depth, const LogicalTable *logical);
// Of a hash action: where control goes when it runs, and when its gateway passes it by.
const LogicalTable *after_payload(const LogicalTable *logical);
const LogicalTable *after_bypass(const LogicalTable *logical);

// next.c
// `hit` and `miss`.
void emit_successors(const Emitter *emitter, const LogicalTable *logical);

// entries.c
void emit_table_context(const Emitter *emitter, const LogicalTable *logical);

#endif
