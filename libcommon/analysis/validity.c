// A forward data-flow analysis of header validity. At each point it keeps the pairs of headers that may be
// valid at once, so that a test of one header rules out those that never come with it. The parser is iterated
// to a fixed point, and each control is then walked once. It needs the level `pipe`.
#include "pipefit/validity.h"
#include "pipefit/flow.h"
#include "pipefit/substitute.h"

// By header, those that may be valid along with it; itself too, if it may be valid at all.
typedef Set *Pairs;

typedef struct {
    const Pipe *pipe;
    Validity validity;
    LIST_OF(Pairs) spare;
} Walk;

const Header *header_validated_by(const Expr *bits) {
    if (!bits || bits->op != OP_FIELD)
        return NULL;
    const Header *header = bits->field->header;
    return header && header->valid == bits->field ? header : NULL;
}

static void add_implied(const Expr *condition, bool holds, Implied *implied) {
    if (condition->op == OP_NOT || condition->op == (holds ? OP_AND : OP_OR))
        FOR_EACH (const Expr *, arg, condition->args)
            add_implied(arg, holds != (condition->op == OP_NOT), implied);
    const Header *header = header_validated_by(condition);
    if (header && holds)
        PUSH(implied->valid, header);
    else if (header)
        PUSH(implied->invalid, header);
}

Implied implied_by(const Expr *condition, bool holds) {
    Implied implied = {0};
    add_implied(condition, holds, &implied);
    return implied;
}

static Set new_headers(const Walk *walk) {
    return set_new(walk->pipe->headers.len + 1);
}

static void unite(const Walk *walk, Pairs pairs, const Set *more) {
    for (uint32_t id = 0; id < walk->pipe->headers.len; id++)
        set_unite(pairs[id], more[id]);
}

// A copy of the pairs, in storage that is reused. With NULL, no header is valid.
static Pairs borrow(Walk *walk, const Set *original) {
    const uint32_t count = walk->pipe->headers.len;
    const Pairs pairs = walk->spare.len ? walk->spare.at[--walk->spare.len] : NEW_ARRAY(Set, count);
    for (uint32_t id = 0; id < count; id++) {
        if (!pairs[id].words)
            pairs[id] = new_headers(walk);
        set_clear(pairs[id]);
    }
    if (original)
        unite(walk, pairs, original);
    return pairs;
}

static void note_valid(const Walk *walk, const Set *pairs, Set valid) {
    for (uint32_t id = 0; id < walk->pipe->headers.len; id++)
        if (set_has(pairs[id], id))
            set_add(valid, id);
}

static void rule_out(Pairs pairs, uint32_t id) {
    FOR_EACH_MEMBER (other, pairs[id])
        set_remove(pairs[other], id);
    set_clear(pairs[id]);
}

static void pair_with_all(Pairs pairs, uint32_t id, Set others) {
    set_add(others, id);
    set_unite(pairs[id], others);
    FOR_EACH_MEMBER (other, others)
        set_add(pairs[other], id);
}

static void assume(const Walk *walk, Pairs pairs, Implied implied) {
    FOR_EACH (const Header *, header, implied.invalid)
        rule_out(pairs, header->id);
    FOR_EACH (const Header *, header, implied.valid)
        for (uint32_t id = 0; id < walk->pipe->headers.len; id++)
            if (!set_has(pairs[header->id], id))
                rule_out(pairs, id);
}

static void run_action(const Walk *walk, Pairs pairs, const Action *action) {
    FOR_EACH (const Stmt *, stmt, action->body)
        if (header_validated_by(stmt->target) && stmt_assigns_zero(stmt))
            rule_out(pairs, stmt->target->field->header->id);
    FOR_EACH (const Stmt *, stmt, action->body) {
        if (!header_validated_by(stmt->target) || stmt_assigns_zero(stmt))
            continue;
        const Set valid = new_headers(walk);
        note_valid(walk, pairs, valid);
        pair_with_all(pairs, stmt->target->field->header->id, valid);
    }
}

// A table's outcomes are its actions. A gateway's are 0 if its condition holds, and 1 if not.
static bool leads_to(const Stmt *apply, uint32_t outcome, const Branch *branch) {
    if (apply->table->condition)
        return branch_taken(apply, outcome == 0, 0) == branch;
    return branch_can_follow(apply, branch, outcome);
}

static void walk_block(Walk *walk, Pairs pairs, StmtList block);

// Adds to `joined` what holds after the branch, or with NULL after the outcomes that take none.
static void walk_branch(Walk *walk, const Set *before, const Stmt *apply, const Branch *branch,
                        Pairs joined) {
    const Table *table = apply->table;
    const Pairs inside = borrow(walk, NULL);
    const uint32_t outcomes = table->condition ? 2 : table->actions.len;
    for (uint32_t outcome = 0; outcome < outcomes; outcome++) {
        if (!leads_to(apply, outcome, branch))
            continue;
        const Pairs own = borrow(walk, before);
        if (table->condition)
            assume(walk, own, implied_by(table->condition, outcome == 0));
        else
            run_action(walk, own, table->actions.at[outcome]);
        note_valid(walk, own, walk->validity.after[table->id][outcome]);
        unite(walk, inside, own);
        PUSH(walk->spare, own);
    }
    if (branch)
        walk_block(walk, inside, branch->body);
    unite(walk, joined, inside);
    PUSH(walk->spare, inside);
}

static void walk_block(Walk *walk, Pairs pairs, StmtList block) {
    FOR_EACH (const Stmt *, apply, block) {
        const Pairs before = borrow(walk, pairs);
        note_valid(walk, pairs, walk->validity.before[apply->table->id]);
        for (uint32_t id = 0; id < walk->pipe->headers.len; id++)
            set_clear(pairs[id]);
        walk_branch(walk, before, apply, NULL, pairs);
        FOR_EACH (const Branch *, branch, apply->branches)
            walk_branch(walk, before, apply, branch, pairs);
        PUSH(walk->spare, before);
    }
}

// Spreads each state's headers to the states after it, until nothing changes.
static void walk_parser(const Walk *walk, const Parser *parser, Pairs pairs) {
    Set *seen = NEW_ARRAY(Set, walk->pipe->states.len);
    FOR_EACH (const State *, state, parser->states)
        seen[state->id] = new_headers(walk);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const State *, state, parser->states) {
            FOR_EACH (const Stmt *, stmt, state->body) {
                const Header *header = stmt->target ? stmt->target->field->header : NULL;
                if (header && !(set_has(seen[state->id], header->id) &&
                                set_includes(pairs[header->id], seen[state->id])))
                    pair_with_all(pairs, header->id, seen[state->id]);
            }
            FOR_EACH (const Transition *, transition, state->transitions) {
                if (!transition->next || set_includes(seen[transition->next->id], seen[state->id]))
                    continue;
                set_unite(seen[transition->next->id], seen[state->id]);
                has_grown = true;
            }
        }
    }
}

Validity validity_of(const Pipe *pipe) {
    Walk walk = {
        pipe, {.before = NEW_ARRAY(Set, pipe->tables.len), .after = NEW_ARRAY(Set *, pipe->tables.len)}, {0}};
    FOR_EACH (const Table *, table, pipe->tables) {
        const uint32_t outcomes = MAX(table->actions.len, 2);
        walk.validity.before[table->id] = new_headers(&walk);
        walk.validity.after[table->id] = NEW_ARRAY(Set, outcomes);
        for (uint32_t i = 0; i < outcomes; i++)
            walk.validity.after[table->id][i] = new_headers(&walk);
    }
    walk.validity.parsed_with = borrow(&walk, NULL);
    FOR_EACH (const Thread *, thread, pipe->threads) {
        const Pairs pairs = borrow(&walk, NULL);
        FOR_EACH (const Parser *, parser, thread->parsers)
            walk_parser(&walk, parser, pairs);
        unite(&walk, walk.validity.parsed_with, pairs);
        walk_block(&walk, pairs, thread->control);
    }
    return walk.validity;
}
