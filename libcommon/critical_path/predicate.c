// If-conversion of a table's branch. With one next-table pointer, nothing else in a thread can run between a
// table and the end of its branch. So where that would delay other tables, the branch sets a predicate, and
// its late tables move after it, under a gateway that tests the predicate. A gateway can be tested again in
// any stage, and so delays nothing.
#include "rewrites.h"

typedef struct {
    const Analysis *analysis;
    uint32_t stage;    // what cannot start by then is late
    AccessList inside; // of the table and all under it
} BranchSplit;

static const TableLinks *links_of(const Analysis *analysis, const Table *table) {
    return &analysis->graph->links[table->id];
}

static TableList tables_under(Stmt *apply) {
    return tables_applied((StmtList){&apply, 1, 1});
}

static uint32_t last_stage_under(const Analysis *analysis, Stmt *apply) {
    const TableList tables = tables_under(apply);
    uint32_t last = 0;
    FOR_EACH (const Table *, table, tables)
        last = MAX(last, links_of(analysis, table)->earliest);
    return last;
}

// Whether some other table of the same packets has to start while the branch is under way.
static bool delays_others(const Analysis *analysis, Stmt *apply, uint32_t stages) {
    const TableList inside = tables_under(apply);
    const TableLinks *own = links_of(analysis, apply->table);
    const uint32_t end = last_stage_under(analysis, apply);
    // Unlike table_slack, this leaves out the further stages that a large table spans.
    const uint32_t slack = stages - MIN(stages, own->earliest + own->tail + 1);
    FOR_EACH (const Table *, other, analysis->graph->flow->order) {
        const TableLinks *links = links_of(analysis, other);
        Stmt *place = analysis->sites[other->id].apply;
        if (other->condition || other->gress != apply->table->gress || CONTAINS(inside, other) ||
            tables_exclude(analysis->graph->flow, other, apply->table) ||
            (place && ancestor_in(analysis, analysis->sites[other->id].list, apply->table) == other))
            continue;
        const uint32_t other_end = place ? last_stage_under(analysis, place) : links->earliest;
        if (other_end > own->earliest + slack / 2 && links->earliest < end && end + links->tail + 2 > stages)
            return true;
    }
    return false;
}

// For how many stages after its own the table's branches hold the thread.
static uint32_t stages_held(const Analysis *analysis, const Table *table) {
    Stmt *apply = analysis->sites[table->id].apply;
    if (table->condition || !apply)
        return 0;
    const uint32_t start = links_of(analysis, table)->earliest;
    return MAX(last_stage_under(analysis, apply), start) - start;
}

// Whether one packet can run the table and, before or after it, all the branches of each of the others.
static bool takes_turns_with(const Analysis *analysis, Table *table, TableList others) {
    FOR_EACH (Table *, other, others)
        if (other->gress != table->gress || tables_exclude(analysis->graph->flow, table, other) ||
            ancestor_in(analysis, analysis->sites[other->id].list, table) == other ||
            ancestor_in(analysis, analysis->sites[table->id].list, other) == table)
            return false;
    return true;
}

// Only one branch can lead from a stage into the next. So branches that each have slack enough may still not
// all fit. Long branches lift that limit.
static bool has_too_many_rivals(const Analysis *analysis, Table *table, uint32_t stages) {
    if (analysis->chip->stage->long_branch_tags)
        return false;
    uint32_t *held = NEW_ARRAY(uint32_t, analysis->pipe->tables.len);
    TableList rivals = {0};
    PUSH(rivals, table);
    held[table->id] = stages_held(analysis, table);
    FOR_EACH (Table *, other, analysis->graph->flow->order) {
        if (!stages_held(analysis, other) || !takes_turns_with(analysis, other, rivals))
            continue;
        PUSH(rivals, other);
        held[other->id] = stages_held(analysis, other);
    }
    // The bound counts a branch's stages twice, since they are in its table's tail as well.
    uint32_t longest = 0;
    FOR_EACH (const Table *, rival, rivals)
        longest = MAX(longest, held[rival->id]);
    return rivals.len > 1 && resource_bound(analysis->graph, held, 1) + 1 > stages + longest;
}

// Whether the gateway gives the same result after the branch as inside it.
static bool is_tested_alike(const BranchSplit *split, const Table *gateway) {
    return conflict_of(links_of(split->analysis, gateway)->accesses, split->inside) == DEPEND_CONTROL;
}

// Whether the applies can be split into early and late ones. Only a gateway that can be tested again may have
// both under it.
static bool can_split(const BranchSplit *split, StmtList applies) {
    FOR_EACH (Stmt *, apply, applies) {
        const Table *table = apply->table;
        const bool is_mixed = links_of(split->analysis, table)->earliest <= split->stage &&
                              last_stage_under(split->analysis, apply) > split->stage;
        if (!split->analysis->sites[table->id].list || table_can_exit(table) ||
            (is_mixed && !(table->condition && is_tested_alike(split, table))))
            return false;
        FOR_EACH (const Branch *, branch, apply->branches)
            if (!can_split(split, branch->body))
                return false;
    }
    return true;
}

// Leaves the early tables in the list, and returns the late ones.
static StmtList take_late(const BranchSplit *split, StmtList *applies) {
    StmtList early = {0}, late = {0};
    FOR_EACH (Stmt *, apply, *applies) {
        const Table *table = apply->table;
        if (links_of(split->analysis, table)->earliest > split->stage) {
            PUSH(late, apply);
            continue;
        }
        StmtList sides[2] = {0};
        for (uint32_t i = 0; table->condition && i < apply->branches.len; i++)
            sides[apply->branches.at[i]->kind != BRANCH_HIT] = take_late(split, &apply->branches.at[i]->body);
        if (sides[0].len || sides[1].len)
            PUSH(late, apply_of_gateway(split->analysis->pipe, table->gress, table->condition, sides[0],
                                        sides[1], table->pos));
        PUSH(early, apply);
    }
    *applies = early;
    return late;
}

// Whether the branch follows from the action alone.
static bool follows_from_action(const Stmt *apply, const Branch *branch) {
    for (uint32_t i = 0; i < apply->table->actions.len; i++)
        if (branch_can_follow(apply, branch, i) && action_can_hit(apply->table, i) &&
            action_can_be_default(apply->table, i) && branch->kind != BRANCH_ACTIONS)
            return false;
    return true;
}

// The branches of one table exclude each other, so each has a number in one field.
static Expr *set_predicate(const Analysis *analysis, const Stmt *apply, Branch *branch, Expr *flag,
                           uint32_t number) {
    const Table *table = apply->table;
    Expr *value = expr_number(flag->width, number);
    const StmtList setting = stmts_of(stmt_assign(table->pos, flag, value));
    if (follows_from_action(apply, branch)) {
        FOR_EACH (Action *, action, table->actions)
            if (branch_can_follow(apply, branch, action_index))
                APPEND(action->body, stmts_clone(setting));
    } else {
        INSERT(branch->body, 0, apply_of_clause(analysis->pipe, table->gress, setting, table->pos));
    }
    return flag->width == 1 ? flag : expr_binary(OP_EQUAL, flag, value);
}

bool predicate_branch(const Analysis *analysis, Table *table, uint32_t stages) {
    const ApplySite *site = &analysis->sites[table->id];
    Stmt *apply = site->apply;
    if (table->condition || !site->list || table_can_exit(table) ||
        last_stage_under(analysis, apply) == links_of(analysis, table)->earliest ||
        !(is_hinted(analysis->pipe, HINT_PREDICATE, table) || delays_others(analysis, apply, stages) ||
          has_too_many_rivals(analysis, table, stages)))
        return false;
    const BranchSplit split = {analysis, links_of(analysis, table)->earliest,
                               accesses_under(analysis, apply)};
    FOR_EACH (const Branch *, branch, apply->branches)
        if (!can_split(&split, branch->body))
            return false;
    Expr *flag = expr_field(pipe_add_field(analysis->pipe, table->gress, FIELD_METADATA, "$took",
                                           bit_length(apply->branches.len), table->pos));
    StmtList tests = {0};
    FOR_EACH (Branch *, branch, apply->branches) {
        const StmtList late = take_late(&split, &branch->body);
        if (!late.len)
            continue;
        Stmt *test = apply_of_gateway(analysis->pipe, table->gress,
                                      set_predicate(analysis, apply, branch, flag, branch_index + 1), late,
                                      tests, table->pos);
        tests = stmts_of(test);
    }
    INSERT(*site->list, site_index(site) + 1, tests.at[0]);
    return true;
}
