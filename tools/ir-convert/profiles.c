// Gives tables that share an action profile the same actions. The driver learns a profile's actions from any
// one of its tables. An action that a table does not list in the source never runs there, so its copy is
// empty.
#include "control.h"

static bool has_action(const Table *table, const char *name) {
    FOR_EACH (const Action *, action, table->actions)
        if (text_equal(action->name, name))
            return true;
    return false;
}

static void lend_actions(const Table *lender, Table *table) {
    FOR_EACH (const Action *, action, lender->actions)
        if (!has_action(table, action->name))
            PUSH(table->actions, MAKE(Action, .name = action->name, .parameters = action->parameters,
                                      .is_default_only = action->is_default_only, .pos = action->pos));
}

void share_profile_actions(Pipe *pipe) {
    FOR_EACH (Table *, table, pipe->tables) {
        const Extern *profile = table_profile(table);
        for (uint32_t i = 0; profile && i < pipe->tables.len; i++)
            if (table_profile(pipe->tables.at[i]) == profile)
                lend_actions(pipe->tables.at[i], table);
    }
}
