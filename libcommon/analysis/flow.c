// Reachability between tables. One backward walk of each control gives every table the set of those that can
// run after it. A depth-first search of those sets then gives a topological order. It needs controls that
// hold only applies, and refuses tables that are applied in both orders.
#include "pipefit/flow.h"
#include "pipefit/stmt.h"

typedef struct {
    Flow *flow;
    uint32_t table_count;
    TableList reversed;
} Walk;

bool action_can_hit(const Table *table, uint32_t action) {
    return table->keys.len && !table->actions.at[action]->is_default_only;
}

bool action_can_be_default(const Table *table, uint32_t action) {
    return action == table->default_action ||
           (!table->has_const_default && !table->actions.at[action]->is_table_only);
}

bool table_can_exit(const Table *table) {
    FOR_EACH (const Action *, action, table->actions)
        if (action->exits)
            return true;
    return false;
}

bool branch_can_follow(const Stmt *apply, const Branch *branch, uint32_t action) {
    const bool can_hit = action_can_hit(apply->table, action);
    // An action that can never run still has a place in the assembly, on the miss path.
    const bool can_miss = action_can_be_default(apply->table, action) || !can_hit;
    return (can_hit && branch_taken(apply, true, action) == branch) ||
           (can_miss && branch_taken(apply, false, action) == branch);
}

StmtList body_on(const Stmt *apply, bool is_hit) {
    const Branch *branch = branch_taken(apply, is_hit, 0);
    return branch ? branch->body : (StmtList){0};
}

static void add_applied_table(Stmt *apply, void *tables) {
    PUSH(*(TableList *)tables, apply->table);
}

TableList tables_applied(StmtList applies) {
    TableList tables = {0};
    stmts_visit(applies, add_applied_table, &tables);
    return tables;
}

static void start_table(Walk *walk, Table *table) {
    TableFlow *entry = &walk->flow->tables[table->id];
    entry->after = set_new(walk->table_count);
    entry->after_action = NEW_ARRAY(Set, table->actions.len);
    for (uint32_t i = 0; i < table->actions.len; i++)
        entry->after_action[i] = set_new(walk->table_count);
    PUSH(walk->reversed, table);
}

static void add_outcome(Walk *walk, const Stmt *apply, const Branch *branch, Set later) {
    const TableFlow *entry = &walk->flow->tables[apply->table->id];
    set_unite(entry->after, later);
    FOR_EACH (const Action *, action, apply->table->actions)
        if (!action->exits && branch_can_follow(apply, branch, action_index))
            set_unite(entry->after_action[action_index], later);
}

// Adds to `later` all that can run from the start of the statements on.
static void walk_back(Walk *walk, StmtList stmts, Table *parent, Set later) {
    for (uint32_t i = stmts.len; i--;) {
        const Stmt *apply = stmts.at[i];
        TableFlow *entry = &walk->flow->tables[apply->table->id];
        Set *inner = NEW_ARRAY(Set, apply->branches.len);
        for (uint32_t b = apply->branches.len; b--;) {
            inner[b] = set_copy(later);
            walk_back(walk, apply->branches.at[b]->body, apply->table, inner[b]);
        }
        if (!entry->apply_count++)
            start_table(walk, apply->table);
        if (parent)
            PUSH_UNIQUE(entry->parents, parent);
        add_outcome(walk, apply, NULL, later);
        FOR_EACH (const Branch *, branch, apply->branches)
            add_outcome(walk, apply, branch, inner[branch_index]);
        set_unite(later, entry->after);
        set_add(later, apply->table->id);
    }
}

// Puts the table in `ordered`, which runs backwards, once all that can follow it is there.
static void add_in_order(const Pipe *pipe, const Flow *flow, Table *table, Set is_waiting, Set is_left,
                         TableList *ordered) {
    set_add(is_waiting, table->id);
    const Set after = flow->tables[table->id].after;
    // Most tables come after all their successors, and then there is nothing to search.
    const uint32_t first = sets_meet(after, is_left) ? set_next(after, 0) : UINT32_MAX;
    for (uint32_t id = first; id != UINT32_MAX; id = set_next(after, id + 1)) {
        if (set_has(is_left, id) && set_has(is_waiting, id))
            diag_usage("the IR is not valid: tables %s and %s are applied in both orders, or twice",
                       table->name, pipe->tables.at[id]->name);
        if (set_has(is_left, id))
            add_in_order(pipe, flow, pipe->tables.at[id], is_waiting, is_left, ordered);
    }
    set_remove(is_left, table->id);
    PUSH(*ordered, table);
}

Flow *flow_of(const Pipe *pipe) {
    Walk walk = {MAKE(Flow, .tables = NEW_ARRAY(TableFlow, pipe->tables.len)), pipe->tables.len, {0}};
    for (uint32_t i = pipe->threads.len; i--;)
        walk_back(&walk, pipe->threads.at[i]->control, NULL, set_new(walk.table_count));
    const Set is_waiting = set_new(walk.table_count), is_left = set_new(walk.table_count);
    TableList ordered = {0};
    set_put_range(is_left, 0, walk.table_count, true);
    FOR_EACH (Table *, table, walk.reversed)
        if (set_has(is_left, table->id))
            add_in_order(pipe, walk.flow, table, is_waiting, is_left, &ordered);
    for (uint32_t i = ordered.len; i--;) {
        walk.flow->tables[ordered.at[i]->id].place = walk.flow->order.len;
        PUSH(walk.flow->order, ordered.at[i]);
    }
    return walk.flow;
}
