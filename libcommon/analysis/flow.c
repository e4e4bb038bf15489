// Which tables can run after which.
#include "pipefit/flow.h"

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
        for (uint32_t b = apply->branches.len; b--;)
            walk_back(walk, apply->branches.at[b]->body, apply->table, inner[b] = set_copy(later));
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

Flow *flow_of(const Pipe *pipe) {
    Walk walk = {MAKE(Flow, .tables = NEW_ARRAY(TableFlow, pipe->tables.len)), pipe->tables.len, {0}};
    for (uint32_t i = pipe->threads.len; i--;)
        walk_back(&walk, pipe->threads.at[i]->control, NULL, set_new(walk.table_count));
    for (uint32_t i = walk.reversed.len; i--;) {
        walk.flow->tables[walk.reversed.at[i]->id].place = walk.flow->order.len;
        PUSH(walk.flow->order, walk.reversed.at[i]);
    }
    FOR_EACH (const Table *, table, walk.flow->order)
        FOR_EACH_MEMBER (id, walk.flow->tables[table->id].after)
            if (walk.flow->tables[id].place <= table_index)
                diag_usage("the IR is not valid: tables %s and %s are applied in both orders, or twice",
                           table->name, pipe->tables.at[id]->name);
    return walk.flow;
}
