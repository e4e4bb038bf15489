// Tables that raise one flag may do so in any order, but only one in each stage. With a flag each they can
// all run at once, and a gateway tests the flags together.
#include "shorten.h"

#include "pipefit/rules.h"

enum { MOST_FLAGS = 4 };

// The tables that raise the flag, if nothing else writes it and only the gateway reads it.
static TableList raisers_of(const Chart *chart, const Table *gateway, const Field *flag) {
    TableList raisers = {0};
    FOR_EACH (Table *, table, chart->graph->flow->order) {
        FOR_EACH (Access, access, chart->graph->links[table->id].accesses) {
            if (access.bits->field != flag || table == gateway)
                continue;
            if (access.kind != ACCESS_WRITE || !access.stmt->value ||
                !expr_equal(access.stmt->value, expr_number(1, 1)))
                return (TableList){0};
            PUSH_UNIQUE(raisers, table);
        }
    }
    return raisers;
}

// Tables that exclude each other can go on sharing one. Returns how many groups there are.
static uint32_t group_raisers(const Chart *chart, TableList raisers, uint32_t *groups) {
    uint32_t count = 0;
    FOR_EACH (const Table *, table, raisers) {
        uint64_t closed = 0;
        for (uint32_t i = 0; i < table_index; i++)
            closed |= (uint64_t)!tables_exclude(chart->graph->flow, table, raisers.at[i]) << groups[i] % 64;
        groups[table_index] = lowest_bit(~closed);
        count = MAX(count, groups[table_index] + 1);
    }
    return count;
}

static bool are_short_of_stages(const Chart *chart, TableList raisers, const uint32_t *groups,
                                uint32_t stages) {
    // The flag's container is a resource of which a stage has one, and each group needs it once.
    uint32_t *writes = NEW_ARRAY(uint32_t, chart->pipe->tables.len), counted = 0;
    FOR_EACH (const Table *, table, raisers) {
        if (groups[table_index] != counted)
            continue;
        writes[table->id] = 1;
        counted++;
    }
    return resource_bound(chart->graph, writes, 1) > stages;
}

static void move_raises(const Table *table, const Field *flag, Expr *own) {
    FOR_EACH (const Action *, action, table->actions)
        FOR_EACH (Stmt *, stmt, action->body)
            if (stmt->target && stmt->target->field == flag)
                stmt->target = own;
}

static bool spread(const Chart *chart, Table *gateway, Field *flag, uint32_t stages) {
    const TableList raisers =
        flag->width == 1 && flag->kind == FIELD_METADATA && !is_known_outside(chart->pipe, flag)
            ? raisers_of(chart, gateway, flag)
            : (TableList){0};
    uint32_t *groups = NEW_ARRAY(uint32_t, raisers.len);
    const uint32_t count = MIN(group_raisers(chart, raisers, groups), MOST_FLAGS);
    if (count < 2 || !are_short_of_stages(chart, raisers, groups, stages))
        return false;
    Expr *any = expr_field(flag);
    for (uint32_t group = 1; group < count; group++) {
        Expr *own =
            expr_field(pipe_add_field(chart->pipe, flag->gress, FIELD_METADATA, flag->name, 1, flag->pos));
        any = simple_binary(OP_OR, any, own);
        FOR_EACH (const Table *, table, raisers)
            if (groups[table_index] % count == group)
                move_raises(table, flag, own);
    }
    gateway->condition = simplify(expr_replace(gateway->condition, expr_field(flag), any));
    return true;
}

bool spread_flag(const Chart *chart, Table *gateway, uint32_t stages) {
    const AccessList tested = chart->graph->links[gateway->id].accesses;
    return gateway->condition && tested.len == 1 && spread(chart, gateway, tested.at[0].bits->field, stages);
}
