// With one next-table pointer, nothing else in a thread can run between a table and the end of its branch. A
// gateway on a flag can be tested again in any stage, and so holds nothing up.
#include "shorten.h"

typedef struct {
    const Chart *chart;
    uint32_t stage;    // what cannot start by then is late
    AccessList inside; // of the table and all under it
} Parting;

static const TableLinks *links_of(const Chart *chart, const Table *table) {
    return &chart->graph->links[table->id];
}

static void collect_table(Stmt *apply, void *tables) {
    PUSH(*(TableList *)tables, apply->table);
}

static TableList tables_under(Stmt *apply) {
    TableList tables = {0};
    stmts_visit((StmtList){&apply, 1, 1}, collect_table, &tables);
    return tables;
}

static uint32_t last_stage_under(const Chart *chart, Stmt *apply) {
    const TableList tables = tables_under(apply);
    uint32_t last = 0;
    FOR_EACH (const Table *, table, tables)
        last = MAX(last, links_of(chart, table)->earliest);
    return last;
}

// Whether some other table of the same packets has to start while the branch is under way.
static bool holds_up_others(const Chart *chart, Stmt *apply, uint32_t stages) {
    const TableList inside = tables_under(apply);
    const TableLinks *own = links_of(chart, apply->table);
    const uint32_t end = last_stage_under(chart, apply);
    const uint32_t slack = stages - MIN(stages, own->earliest + own->tail + 1);
    FOR_EACH (const Table *, other, chart->graph->flow->order) {
        const TableLinks *links = links_of(chart, other);
        Stmt *place = chart->sites[other->id].apply;
        if (other->condition || other->gress != apply->table->gress || CONTAINS(inside, other) ||
            tables_exclude(chart->graph->flow, other, apply->table) ||
            (place && ancestor_in(chart, chart->sites[other->id].list, apply->table) == other))
            continue;
        const uint32_t other_end = place ? last_stage_under(chart, place) : links->earliest;
        if (other_end > own->earliest + slack / 2 && links->earliest < end && end + links->tail + 2 > stages)
            return true;
    }
    return false;
}

static bool is_tested_alike(const Parting *parting, const Table *gateway) {
    return conflict_of(links_of(parting->chart, gateway)->accesses, parting->inside) == DEPEND_CONTROL;
}

// Whether each table in it can be told early from late.
static bool can_part(const Parting *parting, StmtList applies) {
    FOR_EACH (Stmt *, apply, applies) {
        const Table *table = apply->table;
        const bool is_mixed = links_of(parting->chart, table)->earliest <= parting->stage &&
                              last_stage_under(parting->chart, apply) > parting->stage;
        if (!parting->chart->sites[table->id].list || table_can_exit(table) ||
            (is_mixed && !(table->condition && is_tested_alike(parting, table))))
            return false;
        FOR_EACH (const Branch *, branch, apply->branches)
            if (!can_part(parting, branch->body))
                return false;
    }
    return true;
}

// Leaves the early tables in the list, and returns the late ones.
static StmtList take_late(const Parting *parting, StmtList *applies) {
    StmtList early = {0}, late = {0};
    FOR_EACH (Stmt *, apply, *applies) {
        const Table *table = apply->table;
        if (links_of(parting->chart, table)->earliest > parting->stage) {
            PUSH(late, apply);
            continue;
        }
        StmtList sides[2] = {0};
        for (uint32_t i = 0; table->condition && i < apply->branches.len; i++)
            sides[apply->branches.at[i]->kind != BRANCH_HIT] =
                take_late(parting, &apply->branches.at[i]->body);
        if (sides[0].len || sides[1].len)
            PUSH(late, apply_of_gateway(parting->chart->pipe, table->gress, table->condition, sides[0],
                                        sides[1], table->pos));
        PUSH(early, apply);
    }
    *applies = early;
    return late;
}

// Whether the branch follows from the action alone.
static bool is_told_by_actions(const Stmt *apply, const Branch *branch) {
    for (uint32_t i = 0; i < apply->table->actions.len; i++)
        if (branch_can_follow(apply, branch, i) && action_can_hit(apply->table, i) &&
            action_can_be_default(apply->table, i) && branch->kind != BRANCH_ACTIONS)
            return false;
    return true;
}

// The branches of one table exclude each other, so each has a number in one field.
static Expr *raise_flag(const Chart *chart, const Stmt *apply, Branch *branch, Expr *flag, uint32_t number) {
    const Table *table = apply->table;
    Expr *value = expr_number(flag->width, number);
    StmtList raising = {0};
    PUSH(raising, stmt_assign(table->pos, flag, value));
    if (is_told_by_actions(apply, branch)) {
        FOR_EACH (Action *, action, table->actions)
            if (branch_can_follow(apply, branch, action_index))
                APPEND(action->body, stmts_clone(raising));
    } else {
        INSERT(branch->body, 0, apply_of_clause(chart->pipe, table->gress, raising, table->pos));
    }
    return flag->width == 1 ? flag : expr_binary(OP_EQUAL, flag, value);
}

bool unlock_branch(const Chart *chart, Table *table, uint32_t stages) {
    const Site *site = &chart->sites[table->id];
    Stmt *apply = site->apply;
    if (table->condition || !site->list || table_can_exit(table) ||
        last_stage_under(chart, apply) == links_of(chart, table)->earliest ||
        !holds_up_others(chart, apply, stages))
        return false;
    const Parting parting = {chart, links_of(chart, table)->earliest, accesses_under(chart, apply)};
    FOR_EACH (const Branch *, branch, apply->branches)
        if (!can_part(&parting, branch->body))
            return false;
    Expr *flag = expr_field(pipe_add_field(chart->pipe, table->gress, FIELD_METADATA, "$took",
                                           bit_length(apply->branches.len), table->pos));
    StmtList tests = {0};
    FOR_EACH (Branch *, branch, apply->branches) {
        const StmtList late = take_late(&parting, &branch->body);
        if (!late.len)
            continue;
        Stmt *test = apply_of_gateway(chart->pipe, table->gress,
                                      raise_flag(chart, apply, branch, flag, branch_index + 1), late, tests,
                                      table->pos);
        tests = (StmtList){0};
        PUSH(tests, test);
    }
    INSERT(*site->list, site_index(site) + 1, tests.at[0]);
    return true;
}
