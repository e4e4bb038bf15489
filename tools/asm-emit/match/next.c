// What follows a table.
#include "text.h"

static const LogicalTable *after_miss(const LogicalTable *logical) {
    return logical->next_part ? logical->next_part
                              : logical->successors.at[logical->table->default_action]->on_miss;
}

// The map that a hit indexes.
static LogicalTableList hit_map(const LogicalTable *logical) {
    LogicalTableList map = {0};
    if (logical->match->kind == LOOKUP_HASH_ACTION) {
        PUSH(map, (LogicalTable *)after_payload(logical));
        return map;
    }
    FOR_EACH (const ActionCode *, code, logical->actions->codes) {
        LogicalTable *next = logical->successors.at[code_index]->on_hit;
        if (!code->runs_on_hit)
            continue;
        while (logical->match->next == NEXT_BY_CODE && map.len <= code->code)
            PUSH(map, NULL);
        if (logical->match->next == NEXT_BY_CODE)
            map.at[code->code] = next;
        else if (logical->match->next == NEXT_MAPPED || !map.len)
            PUSH_UNIQUE(map, next);
    }
    if (!map.len)
        PUSH(map, NULL);
    return map;
}

void emit_successors(const Emitter *emitter, const LogicalTable *logical) {
    const LogicalTableList map = hit_map(logical);
    TextList names = {0};
    FOR_EACH (const LogicalTable *, next, map)
        PUSH(names, asm_next(next));
    if (logical->match->next != NEXT_STORED)
        emit_line(emitter, TABLE_DEPTH, "hit: [%s]", text_join(names, ", "));
    emit_line(
        emitter, TABLE_DEPTH, "miss: %s",
        asm_next(logical->match->kind == LOOKUP_HASH_ACTION ? after_bypass(logical) : after_miss(logical)));
}

void emit_action_successors(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                            uint32_t action) {
    const ActionCode *code = logical->actions->codes.at[action];
    const LogicalTable *on_hit = logical->successors.at[action]->on_hit;
    const NextKind kind = logical->match->next;
    if (code->runs_on_hit && kind == NEXT_STORED) {
        emit_line(emitter, depth, "- next_table: %s", asm_next(on_hit));
    } else if (code->runs_on_hit) {
        const LogicalTableList map = hit_map(logical);
        emit_line(emitter, depth, "- next_table: %u",
                  kind == NEXT_BY_CODE  ? code->code
                  : kind == NEXT_MAPPED ? (uint32_t)INDEX_OF(map, on_hit)
                                        : 0);
    }
    if (!code->runs_on_hit || (code->runs_on_miss && logical->match->kind != LOOKUP_HASH_ACTION))
        emit_line(emitter, depth, "- next_table_miss: %s", asm_next(logical->successors.at[action]->on_miss));
}
