// Refuses the uses of externs that no address can express.
#include "pipefit/expr.h"
#include "pipefit/flow.h"
#include "pipefit/partitions.h"
#include "pipefit/stateful.h"
#include "unit.h"

// A selector's ALU has one hash for its members, and takes the hash for its words from one logical table.
void add_selecting_table(AttachedUnit *unit, const Table *table) {
    const Extern *selector = unit->source;
    if (!unit->selecting)
        unit->selecting = table;
    const Table *first = unit->selecting;
    const Key *key = table_key_of_kind(table, MATCH_SELECTOR);

    if (!key)
        diag_fatal(EXIT_PROGRAM, table->pos, "table '%s' needs a key of kind selector for '%s' to hash",
                   table->name, selector->name);
    if (!expr_equal(stateful_member_hash(first, selector), stateful_member_hash(table, selector)))
        diag_fatal(EXIT_PROGRAM, key->pos,
                   "tables '%s' and '%s' share '%s', which has one hash, but give it different keys; copy "
                   "the keys to the same metadata before each table, or give each its own selector",
                   first->name, table->name, selector->name);
    if (first != table && stateful_selector_shape(selector).group_words > 1)
        diag_fatal(EXIT_PROGRAM, table->pos,
                   "tables '%s' and '%s' cannot share '%s', whose groups may have over %d members; lower its "
                   "max_group_size, or give each its own selector",
                   first->name, table->name, selector->name, SELECTOR_WORD_MEMBERS);
}

// A direct address is the place of the entry that matched, and has no bits to say whether or how to use it.
void check_direct_calls(const Table *table, const Extern *memory) {
    const Stmt *first = NULL;
    FOR_EACH (const Action *, action, table->actions) {
        if (!action_can_hit(table, action_index))
            continue;
        const Stmt *call = stateful_call_to(action, memory);
        if (!call)
            diag_fatal(EXIT_PROGRAM, table->pos,
                       "'%s' is direct, so it runs on every hit of table '%s', but the action '%s' does not "
                       "call it; add the call, mark the action @defaultonly, or give the extern an index",
                       memory->name, table->name, action->name);
        if (!first)
            first = call;
        if (stateful_call_type(call) != stateful_call_type(first))
            diag_fatal(EXIT_PROGRAM, call->pos,
                       "'%s' is direct, so it does the same on every hit of table '%s', but the actions "
                       "call it in different ways; give it an index that they take as a parameter",
                       memory->name, table->name);
    }
}
