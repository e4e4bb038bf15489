// Finds the steps that can come before each table, by one forward walk over each control. A branch starts
// with the steps before its apply and the outcomes that lead to it, and the sets are united where branches
// meet.
#include "precedence.h"

#include "paths.h"

static void walk_block(Precedence *precedence, Set steps, StmtList block);

static void walk_apply(Precedence *precedence, Set steps, const Stmt *apply) {
    const Table *table = apply->table;
    const uint32_t lookup = precedence->first_step[table->id];
    set_unite(precedence->before[table->id], steps);
    set_add(precedence->can_run, lookup);
    set_add(steps, lookup);
    const Set entering = set_copy(steps), inside = set_copy(steps);
    for (uint32_t place = 0; place <= apply->branches.len; place++) {
        set_assign(inside, entering);
        for (uint32_t outcome = 0; outcome < outcome_count(table); outcome++) {
            const NextBranches nexts = next_branches(apply, outcome);
            if (nexts.len)
                set_add(precedence->can_run, lookup + 1 + outcome);
            for (uint32_t i = 0; i < nexts.len && !outcome_exits(table, outcome); i++)
                if (branch_place(apply, nexts.at[i]) == place)
                    set_add(inside, lookup + 1 + outcome);
        }
        if (place < apply->branches.len)
            walk_block(precedence, inside, apply->branches.at[place]->body);
        set_unite(steps, inside);
    }
}

// Adds to `steps` all that can have run when the block ends.
static void walk_block(Precedence *precedence, Set steps, StmtList block) {
    FOR_EACH (const Stmt *, apply, block)
        walk_apply(precedence, steps, apply);
}

Precedence precedence_of(const Pipe *pipe) {
    Precedence precedence = {.first_step = NEW_ARRAY(uint32_t, pipe->tables.len),
                             .before = NEW_ARRAY(Set, pipe->tables.len)};
    FOR_EACH (const Table *, table, pipe->tables) {
        precedence.first_step[table->id] = precedence.step_count;
        precedence.step_count += 1 + outcome_count(table);
    }
    precedence.can_run = set_new(precedence.step_count);
    FOR_EACH (const Table *, table, pipe->tables)
        precedence.before[table->id] = set_new(precedence.step_count);
    FOR_EACH (const Thread *, thread, pipe->threads)
        walk_block(&precedence, set_new(precedence.step_count), thread->control);
    return precedence;
}

uint32_t step_of(const Precedence *precedence, const Table *table, const Action *action) {
    return precedence->first_step[table->id] + (action ? 1 + (uint32_t)INDEX_OF(table->actions, action) : 0);
}

bool step_can_precede(const Precedence *precedence, uint32_t step, const Table *later) {
    return set_has(precedence->before[later->id], step);
}

bool tables_can_meet(const Precedence *precedence, const Table *a, const Table *b) {
    return a->gress != b->gress || step_can_precede(precedence, step_of(precedence, a, NULL), b) ||
           step_can_precede(precedence, step_of(precedence, b, NULL), a);
}
