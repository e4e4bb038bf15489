// Decides whether one packet can address an action profile from two tables, by which actions of the first can
// lead to the second. If it can, the two need different stages.
#include "pipefit/profiles.h"

#include "pipefit/dependency.h"
#include "pipefit/stmt.h"

typedef struct {
    const Table *first, *second;
    uint32_t applies, applies_on_miss; // of the second; and those of them in the branch of the first's miss
} ApplyCount;

static void count_applies(Stmt *apply, void *context) {
    ApplyCount *count = context;
    count->applies += apply->table == count->second;
    if (apply->table != count->first || !apply->branches.len || apply->branches.at[0]->kind == BRANCH_ACTIONS)
        return;
    ApplyCount inner = {.second = count->second};
    stmts_visit(body_on(apply, false), count_applies, &inner);
    count->applies_on_miss += inner.applies;
}

static bool follows_only_miss(const Pipe *pipe, const Table *first, const Table *second) {
    ApplyCount count = {.first = first, .second = second};
    stmts_visit(pipe_thread(pipe, first->gress)->control, count_applies, &count);
    return count.applies == count.applies_on_miss;
}

ProfileUse profile_use(const Pipe *pipe, const Flow *flow, const Table *first, const Table *second) {
    const Extern *profile = table_profile(first);
    if (!profile || profile != table_profile(second) || !table_can_precede(flow, first, second) ||
        dependency_is_ignored(first, second))
        return PROFILE_USED_ONCE;
    bool can_hit = false;
    FOR_EACH (const Action *, action, first->actions) {
        if (!set_has(flow->tables[first->id].after_action[action_index], second->id))
            continue;
        if (action->parameters.len)
            return PROFILE_USED_TWICE;
        can_hit |= action_can_hit(first, action_index);
    }
    const bool is_addressed =
        !first->has_const_default || (can_hit && !follows_only_miss(pipe, first, second));
    return is_addressed ? PROFILE_USED_IDLY : PROFILE_USED_ONCE;
}

const Table *idle_profile_user(const Pipe *pipe, const Table **first) {
    TableList users = {0};
    FOR_EACH (Table *, table, pipe->tables)
        if (table_profile(table))
            PUSH(users, table);
    const Flow *flow = users.len > 1 ? flow_of(pipe) : NULL;
    FOR_EACH (const Table *, earlier, users)
        FOR_EACH (const Table *, later, users)
            if (earlier != later && profile_use(pipe, flow, earlier, later) == PROFILE_USED_IDLY) {
                *first = earlier;
                return later;
            }
    return NULL;
}
