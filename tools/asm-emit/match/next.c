// Prints a table's next tables, for a hit and for a miss.
#include "text.h"

static const LogicalTable *after_miss(const LogicalTable *logical) {
    if (logical->match->kind == LOOKUP_HASH_ACTION)
        return after_bypass(logical);
    if (logical->next_part)
        return logical->next_part;
    return logical->successors.at[logical->table->default_action]->on_miss;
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
    emit_line(emitter, TABLE_DEPTH, "miss: %s", asm_next(after_miss(logical)));
}

static uint32_t hit_map_index(const LogicalTable *logical, uint32_t action) {
    if (logical->match->next == NEXT_BY_CODE)
        return logical->actions->codes.at[action]->code;
    if (logical->match->next != NEXT_MAPPED)
        return 0;
    const LogicalTableList map = hit_map(logical);
    return (uint32_t)INDEX_OF(map, logical->successors.at[action]->on_hit);
}

void emit_action_successors(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                            uint32_t action) {
    const ActionCode *code = logical->actions->codes.at[action];
    const LogicalTable *on_hit = logical->successors.at[action]->on_hit;
    const NextKind kind = logical->match->next;
    if (code->runs_on_hit && kind == NEXT_STORED) {
        emit_line(emitter, depth, "- next_table: %s", asm_next(on_hit));
    } else if (code->runs_on_hit) {
        emit_line(emitter, depth, "- next_table: %u", hit_map_index(logical, action));
    }
    if (!code->runs_on_hit || (code->runs_on_miss && logical->match->kind != LOOKUP_HASH_ACTION))
        emit_line(emitter, depth, "- next_table_miss: %s", asm_next(logical->successors.at[action]->on_miss));
}
