// Tail merging for tables that are applied in several places. A table has one place in the pipeline, and one
// set of successors, so the same tables must follow each of its applies. This needs controls that hold only
// applies.
//
// Where different tables follow, there are three remedies, cheapest first. A gateway or a plain clause is
// copied. Otherwise the table is applied once, after the fork at which its sites part, under the conditions
// that led to them (path_conditions.c). Failing that, each site sets a flag, and the table is applied once
// under that.
#include "pipefit/access.h"
#include "sites.h"

#include "pipefit/clause.h"
#include "pipefit/flow.h"
#include "pipefit/stmt.h"

typedef struct {
    Pipe *pipe;
    Thread *thread;
    SiteList *sites; // by table
    TableList order; // the tables that have several, in the order of their last
} SiteIndex;

static void index_list(SiteIndex *applies, StmtList *list, const Site *outer) {
    const uint32_t depth = outer ? outer->depth + 1 : 0;
    FOR_EACH (Stmt *, apply, *list) {
        const Site *site = MAKE(Site, list, apply_index, outer, depth);
        SiteList *sites = &applies->sites[apply->table->id];
        PUSH(*sites, site);
        if (sites->len > 2)
            REMOVE_AT(applies->order, (uint32_t)INDEX_OF(applies->order, apply->table));
        if (sites->len > 1)
            PUSH(applies->order, apply->table);
        FOR_EACH (Branch *, branch, apply->branches)
            index_list(applies, &branch->body, site);
    }
}

static SiteIndex index_sites(Pipe *pipe, Thread *thread) {
    SiteIndex applies = {pipe, thread, NEW_ARRAY(SiteList, pipe->tables.len), {0}};
    index_list(&applies, &thread->control, NULL);
    return applies;
}

// The apply whose branches part the two sites. Refuses sites that one packet can reach both of.
static const Site *fork_of(const Site *a, const Site *b) {
    const Stmt *first = stmt_at(a), *second = stmt_at(b);
    while (a->depth > b->depth)
        a = a->outer;
    while (b->depth > a->depth)
        b = b->outer;
    for (; a->outer != b->outer; b = b->outer)
        a = a->outer;
    if (a->list != b->list)
        return a->outer;
    diag_error(second->pos,
               "a packet could reach table %s twice, but the chip runs a table at most once; apply it in "
               "branches that exclude each other, or declare a second table",
               second->table->name);
    diag_note(first->pos, "it is also applied here");
    diag_stop_on_errors();
    return NULL;
}

// The outermost apply at which the sites part.
static const Site *top_fork(SiteList sites) {
    const Site *top = NULL;
    for (uint32_t i = 1; i < sites.len; i++) {
        const Site *fork = fork_of(sites.at[i - 1], sites.at[i]);
        if (!top || fork->depth < top->depth)
            top = fork;
    }
    return top;
}

static bool clauses_alike(StmtList a, StmtList b) {
    for (uint32_t i = 0; i < a.len && a.len == b.len; i++) {
        const Stmt *x = a.at[i], *y = b.at[i];
        if (x->kind != y->kind || x->unit != y->unit || x->args.len || y->args.len ||
            !expr_equal(x->target, y->target) || !expr_equal(x->value, y->value) ||
            !expr_equal(x->index, y->index))
            return false;
    }
    return a.len == b.len;
}

static bool tables_alike(const Table *a, const Table *b) {
    if (a == b || a->condition)
        return a == b || expr_equal(a->condition, b->condition);
    return is_plain_clause(a) && is_plain_clause(b) && a->actions.at[0]->exits == b->actions.at[0]->exits &&
           clauses_alike(a->actions.at[0]->body, b->actions.at[0]->body);
}

static bool same_outcome(const Branch *a, const Branch *b) {
    return a->kind == b->kind && a->actions.len == b->actions.len &&
           (!a->actions.len || !memcmp(a->actions.at, b->actions.at, a->actions.len * sizeof *a->actions.at));
}

bool lists_alike(StmtList a, StmtList b, bool merges) {
    for (uint32_t i = 0; i < a.len && a.len == b.len; i++) {
        const BranchList first = a.at[i]->branches, second = b.at[i]->branches;
        if (!tables_alike(a.at[i]->table, b.at[i]->table) || first.len != second.len)
            return false;
        for (uint32_t n = 0; n < first.len; n++)
            if (!same_outcome(first.at[n], second.at[n]) ||
                !lists_alike(first.at[n]->body, second.at[n]->body, merges))
                return false;
        if (merges)
            b.at[i]->table = a.at[i]->table;
    }
    return a.len == b.len;
}

// The apply and all that follows it, up to the end of the fork's branch.
static StmtList continuation(const Site *site, const Site *fork) {
    StmtList rest = {0};
    for (uint32_t skipped = 0; site != fork; site = site->outer, skipped = 1)
        for (uint32_t i = site->index + skipped; i < site->list->len; i++)
            PUSH(rest, site->list->at[i]);
    return rest;
}

// Whether alike tables follow every apply. With `merges`, they become the same.
static bool have_alike_continuations(SiteList sites, bool merges) {
    const Site *fork = top_fork(sites);
    const StmtList first = continuation(sites.at[0], fork);
    for (uint32_t i = 1; i < sites.len; i++)
        if (!lists_alike(first, continuation(sites.at[i], fork), merges))
            return false;
    return true;
}

typedef struct {
    Pipe *pipe;
    Table *table;
    Expr *reached;       // the flag that some apply of the table was reached
    StmtList sites;      // the applies, which have left the control
    ExprList site_flags; // by site: the flag that it was the one; NULL if it has no branches
} FlagMerge;

// Inserts a clause that sets the flag, which is made if it is NULL.
static Expr *set_flag(FlagMerge *merge, StmtList *list, uint32_t index, Expr *flag) {
    const Table *table = merge->table;
    if (!flag)
        flag = expr_field(pipe_add_field(merge->pipe, table->gress, FIELD_METADATA, "$took", 1, table->pos));
    const StmtList clause = stmts_of(stmt_assign(table->pos, flag, expr_number(1, 1)));
    INSERT(*list, index, apply_of_clause(merge->pipe, table->gress, clause, table->pos));
    return flag;
}

static StmtList guarded(FlagMerge *merge, Expr *flag, StmtList body, StmtList otherwise) {
    StmtList one = {0};
    PUSH(one, apply_of_gateway(merge->pipe, merge->table->gress, flag, body, otherwise, merge->table->pos));
    return body.len ? one : otherwise;
}

static bool cut_list(FlagMerge *merge, StmtList *list, StmtList *rest);

// Takes the table out of the apply's branches. Returns whether it was there; `rest` gets what followed it.
static bool cut_branches(FlagMerge *merge, const Stmt *apply, StmtList *rest) {
    bool is_found = false;
    FOR_EACH (Branch *, branch, apply->branches) {
        StmtList own = {0};
        is_found |= cut_list(merge, &branch->body, &own);
        if (own.len)
            *rest = guarded(merge, set_flag(merge, &branch->body, 0, NULL), own, *rest);
    }
    return is_found;
}

static bool cut_list(FlagMerge *merge, StmtList *list, StmtList *rest) {
    for (uint32_t i = 0; i < list->len; i++) {
        Stmt *apply = list->at[i];
        const bool is_site = apply->table == merge->table;
        if (!is_site && !cut_branches(merge, apply, rest))
            continue;
        for (uint32_t later = i + 1; later < list->len; later++)
            PUSH(*rest, list->at[later]);
        list->len = i + !is_site;
        if (is_site) {
            merge->reached = set_flag(merge, list, i, merge->reached);
            PUSH(merge->sites, apply);
            Expr *site_flag = apply->branches.len ? set_flag(merge, list, i, NULL) : NULL;
            PUSH(merge->site_flags, site_flag);
        }
        return true;
    }
    return false;
}

static bool take_same_branches(const FlagMerge *merge, uint32_t action, uint32_t other) {
    FOR_EACH (const Stmt *, site, merge->sites)
        if (branch_taken(site, true, action) != branch_taken(site, true, other))
            return false;
    return true;
}

static void add_outcome(FlagMerge *merge, Stmt *single, Branch outcome, uint32_t action) {
    FOR_EACH (const Stmt *, site, merge->sites) {
        const Branch *taken = branch_taken(site, outcome.kind != BRANCH_MISS, action);
        if (taken && (taken->kind == BRANCH_ACTIONS) != (outcome.kind == BRANCH_ACTIONS))
            diag_fatal(EXIT_PROGRAM, site->pos,
                       "table %s cannot branch on a hit in one place and on action_run in another",
                       merge->table->name);
        if (taken)
            outcome.body =
                guarded(merge, merge->site_flags.at[site_index], stmts_clone(taken->body), outcome.body);
    }
    if (outcome.kind == BRANCH_ACTIONS)
        PUSH(outcome.actions, action);
    FOR_EACH (Branch *, known, single->branches) {
        if (outcome.kind == BRANCH_ACTIONS && take_same_branches(merge, known->actions.at[0], action)) {
            PUSH(known->actions, action);
            return;
        }
    }
    if (outcome.body.len)
        PUSH(single->branches, CLONE(Branch, &outcome));
}

// One apply for all the sites. In each of its branches, a test of the sites' flags picks the code that
// follows.
static Stmt *single_apply(FlagMerge *merge) {
    Stmt *single = stmt_apply(merge->sites.at[0]->pos, merge->table);
    bool on_actions = false;
    FOR_EACH (const Stmt *, site, merge->sites)
        on_actions |= site->branches.len && site->branches.at[0]->kind == BRANCH_ACTIONS;
    if (on_actions) {
        for (uint32_t action = 0; action < merge->table->actions.len; action++)
            add_outcome(merge, single, (Branch){.kind = BRANCH_ACTIONS}, action);
    } else {
        add_outcome(merge, single, (Branch){.kind = BRANCH_HIT}, 0);
        add_outcome(merge, single, (Branch){.kind = BRANCH_MISS}, 0);
    }
    return single;
}

// Moves the table out to just after the fork, and what followed its applies to after that.
static void apply_once(Pipe *pipe, Table *table, const Site *fork) {
    FlagMerge merge = {pipe, table, .reached = NULL};
    StmtList rest = {0}, single = {0};
    cut_branches(&merge, stmt_at(fork), &rest);
    PUSH(single, single_apply(&merge));
    StmtList moved = guarded(&merge, merge.reached, single, (StmtList){0});
    APPEND(moved, rest);
    FOR_EACH (Stmt *, stmt, moved)
        INSERT(*fork->list, fork->index + 1 + stmt_index, stmt);
}

static bool lies_in(const Site *site, const Site *fork) {
    while (site && site != fork)
        site = site->outer;
    return site;
}

// If another repeated table follows this one at some site, that must be merged first, or it would end up on
// both sides of this one.
static Table *first_to_merge(const SiteIndex *applies, Table *table, TableList waiting) {
    PUSH(waiting, table);
    const SiteList sites = applies->sites[table->id];
    const Site *fork = top_fork(sites);
    FOR_EACH (const Site *, site, sites) {
        const TableList later = tables_applied(continuation(site, fork));
        FOR_EACH (Table *, other, later) {
            const SiteList others = applies->sites[other->id];
            if (other == table || others.len < 2 || lies_in(top_fork(others), site))
                continue;
            if (CONTAINS(waiting, other))
                diag_fatal(
                    EXIT_PROGRAM, stmt_at(site)->pos,
                    "tables %s and %s are applied in both orders, but each has one place in the pipeline",
                    table->name, other->name);
            return first_to_merge(applies, other, waiting);
        }
    }
    return table;
}

static bool can_be_copied(const Table *table) {
    return table->condition || (is_plain_clause(table) && !table_memories(table).len);
}

static void give_each_a_copy(Pipe *pipe, const Table *table, SiteList sites) {
    for (uint32_t i = 1; i < sites.len; i++) {
        Stmt *apply = stmt_at(sites.at[i]);
        const StmtList none = {0};
        if (table->condition) {
            apply->table =
                apply_of_gateway(pipe, table->gress, table->condition, none, none, table->pos)->table;
            continue;
        }
        apply->table =
            apply_of_clause(pipe, table->gress, stmts_clone(table->actions.at[0]->body), table->pos)->table;
        apply->table->actions.at[0]->exits = table->actions.at[0]->exits;
        apply->table->annotations = table->annotations;
    }
}

// Remedies one table whose applies differ in what follows them. Returns whether there was one.
static bool separate_one(Pipe *pipe, Thread *thread) {
    const SiteIndex applies = index_sites(pipe, thread);
    for (uint32_t i = applies.order.len; i--;) {
        Table *table = applies.order.at[i];
        if (have_alike_continuations(applies.sites[table->id], false))
            continue;
        if (!can_be_copied(table))
            table = first_to_merge(&applies, table, (TableList){0});
        const SiteList sites = applies.sites[table->id];
        if (can_be_copied(table))
            give_each_a_copy(pipe, table, sites);
        else if (!apply_once_by_conditions(pipe, sites, top_fork(sites)))
            apply_once(pipe, table, top_fork(sites));
        return true;
    }
    return false;
}

static uint32_t count_applied(const SiteIndex *applies) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < applies->pipe->tables.len; id++)
        count += applies->sites[id].len != 0;
    return count;
}

// Makes the alike tables that follow the applies of one table the same tables, until no more become so.
static void merge_continuations(Pipe *pipe, Thread *thread) {
    for (uint32_t before = UINT32_MAX;;) {
        const SiteIndex applies = index_sites(pipe, thread);
        if (!applies.order.len || count_applied(&applies) == before)
            return;
        before = count_applied(&applies);
        FOR_EACH (const Table *, table, applies.order)
            have_alike_continuations(applies.sites[table->id], true);
    }
}

// Merging can leave a gateway that decides nothing. A side that never runs stays, since it holds tables that
// the control plane sees.
static StmtList without_useless_gateways(StmtList list) {
    StmtList kept = {0};
    FOR_EACH (Stmt *, apply, list) {
        FOR_EACH (Branch *, branch, apply->branches)
            branch->body = without_useless_gateways(branch->body);
        const Expr *condition = apply->table->condition;
        if (condition && condition->op == OP_CONST && !body_on(apply, !bits_low(condition->value)).len)
            APPEND(kept, body_on(apply, bits_low(condition->value)));
        else if (condition && lists_alike(body_on(apply, true), body_on(apply, false), false))
            APPEND(kept, body_on(apply, true));
        else
            PUSH(kept, apply);
    }
    return kept;
}

void merge_repeated_applies(Pipe *pipe) {
    FOR_EACH (Thread *, thread, pipe->threads) {
        while (separate_one(pipe, thread))
            continue;
        merge_continuations(pipe, thread);
        thread->control = remove_unreachable(pipe, without_useless_gateways(thread->control));
    }
}
