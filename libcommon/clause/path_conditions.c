// Merges the applies of one table under their path conditions. If only gateways lead to the applies, and
// nothing on the way writes what those test, the table can be applied once after them, under the OR of the
// paths. That spares the flags of repeated_applies.c, which take a stage and containers. What followed each
// apply moves after the merged one, under copies of its gateways.
#include "sites.h"

#include "pipefit/access.h"
#include "pipefit/clause.h"
#include "pipefit/expr.h"
#include "pipefit/flow.h"
#include "pipefit/rules.h"
#include "pipefit/stmt.h"

typedef struct {
    Pipe *pipe;
    StmtList starts; // of the run of statements that is alike at each site
    uint32_t length;
    Expr *reached; // the condition under which a packet comes to one of them
} PathMerge;

static void add_writes(Stmt *apply, void *writes) {
    const AccessList accesses = table_accesses(apply->table);
    FOR_EACH (Access, access, accesses)
        if (access.kind == ACCESS_WRITE)
            PUSH(*(AccessList *)writes, access);
}

static bool conditions_keep_values(SiteList sites, const Site *fork) {
    AccessList writes = {0};
    stmts_visit((StmtList){&fork->list->at[fork->index], 1, 1}, add_writes, &writes);
    FOR_EACH (const Site *, site, sites)
        for (const Site *above = site->outer; above != fork->outer; above = above->outer) {
            const Expr *condition = stmt_at(above)->table->condition;
            if (!condition)
                return false;
            FOR_EACH (Access, write, writes)
                if (expr_reads(condition, write.bits))
                    return false;
        }
    return true;
}

static StmtList run_from(const Site *site, uint32_t length) {
    return (StmtList){site->list->at + site->index, MIN(length, site->list->len - site->index), 0};
}

static bool are_runs_alike(SiteList sites, uint32_t length) {
    FOR_EACH (const Site *, site, sites)
        if (run_from(site, length).len < length ||
            !lists_alike(run_from(sites.at[0], length), run_from(site, length), false))
            return false;
    return true;
}

// The gateways above the sites, if they too are alike in all that they hold; otherwise the sites.
static SiteList widened(SiteList sites, const Site *fork) {
    SiteList above = {0};
    FOR_EACH (const Site *, site, sites) {
        if (site->outer == fork || CONTAINS(above, site->outer))
            return sites;
        PUSH(above, site->outer);
    }
    if (!are_runs_alike(above, 1))
        return sites;
    return widened(above, fork);
}

static StmtList gateway_like(const PathMerge *merge, const Table *table, Expr *condition,
                             const StmtList sides[2]) {
    StmtList one = {0};
    if (sides[0].len || sides[1].len)
        PUSH(one, apply_of_gateway(merge->pipe, table->gress, condition, sides[0], sides[1], table->pos));
    return one;
}

static bool cut_list(PathMerge *merge, StmtList *list, Expr *path, StmtList *rest);

// Returns whether a run was under the gateway; `rest` gets what followed it.
static bool cut_gateway(PathMerge *merge, Stmt *apply, Expr *path, StmtList *rest) {
    Expr *condition = apply->table->condition;
    StmtList rests[2] = {0};
    BranchList kept = {0};
    bool is_found = false;
    FOR_EACH (Branch *, branch, apply->branches) {
        const bool is_hit = branch->kind == BRANCH_HIT;
        Expr *outcome = is_hit ? condition : simple_unary(OP_NOT, condition);
        is_found |= cut_list(merge, &branch->body, simple_binary(OP_AND, path, outcome), &rests[!is_hit]);
        if (branch->body.len)
            PUSH(kept, branch);
    }
    apply->branches = kept;
    APPEND(*rest, gateway_like(merge, apply->table, condition, rests));
    return is_found;
}

// Takes the run out of the list, which a packet reaches if `path` holds. Returns whether it was there; `rest`
// gets what followed it.
static bool cut_list(PathMerge *merge, StmtList *list, Expr *path, StmtList *rest) {
    FOR_EACH (Stmt *, apply, *list) {
        const bool is_start = CONTAINS(merge->starts, apply);
        if (!is_start && !(apply->table->condition && cut_gateway(merge, apply, path, rest)))
            continue;
        uint32_t end = apply_index + 1;
        if (is_start) {
            merge->reached = simple_binary(OP_OR, merge->reached, path);
            end = apply_index + merge->length;
        }
        for (uint32_t later = end; later < list->len; later++)
            PUSH(*rest, list->at[later]);
        list->len = apply_index + (!is_start && apply->branches.len);
        return true;
    }
    return false;
}

bool apply_once_by_conditions(Pipe *pipe, SiteList sites, const Site *fork) {
    if (!are_runs_alike(sites, 1) || !conditions_keep_values(sites, fork))
        return false;
    sites = widened(sites, fork);
    PathMerge merge = {pipe, .length = 1, .reached = expr_number(1, 0)};
    while (are_runs_alike(sites, merge.length + 1))
        merge.length++;
    FOR_EACH (const Site *, site, sites)
        PUSH(merge.starts, stmt_at(site));
    StmtList sides[2] = {0}, rest = {0};
    APPEND(sides[0], run_from(sites.at[0], merge.length));
    cut_gateway(&merge, stmt_at(fork), expr_number(1, 1), &rest);
    StmtList moved = gateway_like(&merge, stmt_at(fork)->table, shrink_condition(merge.reached), sides);
    APPEND(moved, rest);
    FOR_EACH (Stmt *, stmt, moved)
        INSERT(*fork->list, fork->index + 1 + stmt_index, stmt);
    return true;
}
