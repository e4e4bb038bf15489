// Privatises a flag, as for a reduction. Tables that set one flag may do so in any order, but only one in
// each stage, since they write one container. With a flag each they can all run at once, and the gateway that
// reads the flag tests their OR.
#include "rewrites.h"

#include "pipefit/rules.h"

enum { MOST_FLAGS = 4 };

// The tables that set the flag, if nothing else writes it and only the gateway reads it.
static TableList setters_of(const Analysis *analysis, const Table *gateway, const Field *flag) {
    TableList setters = {0};
    FOR_EACH (Table *, table, analysis->graph->flow->order) {
        FOR_EACH (Access, access, analysis->graph->links[table->id].accesses) {
            if (access.bits->field != flag || table == gateway)
                continue;
            if (access.kind != ACCESS_WRITE || !access.stmt->value ||
                !expr_equal(access.stmt->value, expr_number(1, 1)))
                return (TableList){0};
            PUSH_UNIQUE(setters, table);
        }
    }
    return setters;
}

// Greedy colouring: tables that exclude each other can go on sharing one flag. Returns how many groups there
// are.
static uint32_t group_setters(const Analysis *analysis, TableList setters, uint32_t *groups) {
    uint32_t count = 0;
    FOR_EACH (const Table *, table, setters) {
        uint64_t closed = 0;
        for (uint32_t i = 0; i < table_index; i++)
            closed |= (uint64_t)!tables_exclude(analysis->graph->flow, table, setters.at[i])
                      << groups[i] % 64;
        groups[table_index] = lowest_bit(~closed);
        count = MAX(count, groups[table_index] + 1);
    }
    return count;
}

static bool are_short_of_stages(const Analysis *analysis, TableList setters, const uint32_t *groups,
                                uint32_t stages) {
    // The flag's container is a resource of which a stage has one, and each group needs it once.
    uint32_t *writes = NEW_ARRAY(uint32_t, analysis->pipe->tables.len), counted = 0;
    FOR_EACH (const Table *, table, setters) {
        if (groups[table_index] != counted)
            continue;
        writes[table->id] = 1;
        counted++;
    }
    return resource_bound(analysis->graph, writes, 1) > stages;
}

static void redirect_writes(const Table *table, const Field *flag, Expr *own) {
    FOR_EACH (const Action *, action, table->actions)
        FOR_EACH (Stmt *, stmt, action->body)
            if (stmt->target && stmt->target->field == flag)
                stmt->target = own;
}

static bool privatise(const Analysis *analysis, Table *gateway, Field *flag, uint32_t stages) {
    if (flag->width != 1 || flag->kind != FIELD_METADATA || is_read_outside_tables(analysis->pipe, flag))
        return false;
    const TableList setters = setters_of(analysis, gateway, flag);
    uint32_t *groups = NEW_ARRAY(uint32_t, setters.len);
    const uint32_t count = MIN(group_setters(analysis, setters, groups), MOST_FLAGS);
    if (count < 2 || !are_short_of_stages(analysis, setters, groups, stages))
        return false;
    Expr *any = expr_field(flag);
    for (uint32_t group = 1; group < count; group++) {
        Expr *own =
            expr_field(pipe_add_field(analysis->pipe, flag->gress, FIELD_METADATA, flag->name, 1, flag->pos));
        any = simple_binary(OP_OR, any, own);
        FOR_EACH (const Table *, table, setters)
            if (groups[table_index] % count == group)
                redirect_writes(table, flag, own);
    }
    gateway->condition = simplify(expr_replace(gateway->condition, expr_field(flag), any));
    return true;
}

bool privatise_flag(const Analysis *analysis, Table *gateway, uint32_t stages) {
    const AccessList tested = analysis->graph->links[gateway->id].accesses;
    return gateway->condition && tested.len == 1 &&
           privatise(analysis, gateway, tested.at[0].bits->field, stages);
}
