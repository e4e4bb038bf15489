// Prints the sections of one logical table: its match table with its gateway, then its ternary indirection,
// action and attached tables.
#include "../action/action.h"
#include "../attached/attached.h"
#include "pipefit/branches.h"
#include "pipefit/partitions.h"
#include "text.h"

enum { DEFAULT_SWEEP_INTERVAL = 7 };

static const char *const SECTIONS[] = {
    [LOOKUP_NONE] = "gateway",      [LOOKUP_MISS] = "ternary_match",    [LOOKUP_HASH_ACTION] = "hash_action",
    [LOOKUP_EXACT] = "exact_match", [LOOKUP_TERNARY] = "ternary_match", [LOOKUP_PROXY_HASH] = "proxy_hash",
    [LOOKUP_ATCAM] = "atcam_match",
};

static void emit_identity(const Emitter *emitter, const LogicalTable *logical) {
    const Table *table = logical->table->classifies ? logical->table->classifies : logical->table;
    const ActionTable *actions = logical->actions->table;
    TextList items = {0};
    PUSH(items, text_format("name: %s", asm_string(table_public_name(table))));
    // The assembler takes the size of a hash action from here.
    uint32_t index_bits = 0;
    FOR_EACH (const KeyPiece *, piece, logical->match->key)
        if (logical->match->kind == LOOKUP_HASH_ACTION)
            index_bits += piece->bits->width;
    const uint32_t declared = MAX(MAX(1, table->size), table_entry_count(table));
    const uint32_t size = index_bits ? 1U << (index_bits % 32) : declared;
    PUSH(items, text_format("size: %u", size));
    if (actions && actions->profile)
        PUSH(items, text_format("action_profile: %s", asm_string(extern_public_name(actions->profile))));
    if (!table->api)
        PUSH(items, "hidden: true");
    if (table_is_alpm(table))
        PUSH(items, "match_type: alpm");
    // Entries from the source never change, so they need no spare one. For an ALPM table the key has the
    // opposite sense: the driver takes it to mean that each partition has a spare entry.
    const bool needs_no_spare =
        annotation_value(table->annotations, "disable_atomic_modify", 0) || table_entry_count(table);
    if (needs_no_spare != table_is_alpm(table))
        PUSH(items, "disable_atomic_modify: true");
    emit_line(emitter, TABLE_DEPTH, "p4: { %s }", text_join(items, ", "));
}

// A timer of several bits must tell the driver both when it runs out and when it is reset.
static const char *idle_notification(const LogicalTable *logical) {
    const Annotation *annotation =
        annotation_find(logical->table->annotations, "idletime_two_way_notification");
    if (logical->match->idle_precision > 1)
        return "two_way";
    if (!annotation)
        return "enable";
    return annotation_number(annotation, 0) ? "two_way" : "disable";
}

// With one bit, an entry only shows that it was hit. With three or more, each has its own enable.
static void emit_idle_timer(const Emitter *emitter, const LogicalTable *logical) {
    const uint32_t precision = logical->match->idle_precision;
    emit_line(emitter, TABLE_DEPTH, "idletime:");
    emit_rows(emitter, TABLE_DEPTH + 1, logical->match->idle->rows);
    emit_line(emitter, TABLE_DEPTH + 1, "precision: %u", precision);
    emit_line(emitter, TABLE_DEPTH + 1, "sweep_interval: %u",
              annotation_value(logical->table->annotations, "idletime_interval", DEFAULT_SWEEP_INTERVAL));
    emit_line(emitter, TABLE_DEPTH + 1, "notification: %s", idle_notification(logical));
    emit_line(emitter, TABLE_DEPTH + 1, "per_flow_enable: %s", asm_bool(precision > 2));
}

static void emit_long_branches(const Emitter *emitter, const LogicalTable *logical) {
    const LogicalTableList successors = logical_successors(logical);
    TextList items = {0};
    FOR_EACH (const LogicalTable *, next, successors)
        if (next->long_branch && is_far_branch(logical, next))
            PUSH(items, text_format("%u: [%s]", next->long_branch - 1, asm_next(next)));
    if (items.len)
        emit_line(emitter, TABLE_DEPTH, "long_branch: { %s }", text_join(items, ", "));
}

static void emit_lookup(const Emitter *emitter, const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    emit_line(emitter, 1, "%s %s %u:", SECTIONS[match->kind], asm_word(logical->name), logical->number);
    emit_identity(emitter, logical);
    if (match->key.len)
        emit_key_order(emitter, logical->table);
    if (match->memory)
        emit_rows(emitter, TABLE_DEPTH, match->memory->rows);
    emit_hash_units(emitter, logical);
    emit_table_crossbar(emitter, logical);
    if (match->hashed)
        emit_hashed_lookup(emitter, logical);
    if (match->kind == LOOKUP_ATCAM)
        emit_partitions(emitter, logical->table);
    if (match->tcam_words.len)
        emit_tcam_words(emitter, logical);
    if (match->gateway) {
        emit_line(emitter, TABLE_DEPTH, "gateway:");
        emit_gateway(emitter, TABLE_DEPTH + 1, logical);
    }
    emit_long_branches(emitter, logical);
    emit_successors(emitter, logical);
    if (match->idle)
        emit_idle_timer(emitter, logical);
    emit_table_context(emitter, logical);
}

// Returns the name of the table that has the overhead. A miss has an indirection table with no memory, which
// the assembler wants a format for.
static const char *emit_indirection(const Emitter *emitter, const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    const MemoryRow *first = match->indirection->rows.at[0];
    if (match->kind == LOOKUP_TERNARY && !match->overhead.len) {
        emit_line(emitter, TABLE_DEPTH, "indirect_bus: %u", 2 * first->row + first->bus);
        return asm_word(logical->name);
    }
    const char *name = asm_word(text_format("%s$tind", logical->name));
    emit_line(emitter, TABLE_DEPTH, "indirect: %s", name);
    emit_line(emitter, 1, "ternary_indirect %s:", name);
    emit_rows(emitter, TABLE_DEPTH, match->indirection->rows);
    emit_hash_units(emitter, logical);
    if (match->overhead.len)
        emit_overhead_format(emitter, TABLE_DEPTH, match->overhead);
    else
        emit_line(emitter, TABLE_DEPTH, "format: { action: 0..0 }");
    return name;
}

void emit_logical_table(const Emitter *emitter, const LogicalTable *logical) {
    if (!logical->table) {
        emit_line(emitter, 1, "gateway %s %u:", asm_word(logical->name), logical->number);
        emit_long_branches(emitter, logical);
        emit_gateway(emitter, TABLE_DEPTH, logical);
        return;
    }
    emit_lookup(emitter, logical);
    const char *owner =
        logical->match->indirection ? emit_indirection(emitter, logical) : asm_word(logical->name);
    emit_attached_calls(emitter, TABLE_DEPTH, logical);
    emit_actions(emitter, logical, owner);
    emit_action_table(emitter, logical);
    emit_attached_tables(emitter, 1, logical);
}
