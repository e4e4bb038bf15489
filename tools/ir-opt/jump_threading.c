// Jump threading. A test moves into the branches of the statement before it, where what is known on each path
// decides it. A test of a flag then no longer waits for the flag, and code under conditions that exclude each
// other comes to stand in branches that do. No code is ever copied.
#include "midend.h"

typedef struct {
    StmtList *body;
    Expr *outcome; // of the test at its end; NULL if that is never reached
} Path;

typedef LIST_OF(Path) PathList;

static Expr *outcome_after(const Pipe *pipe, KnownValues known, StmtList body, Expr *test) {
    if (always_exits(body))
        return NULL;
    FOR_EACH (Stmt *, stmt, body) {
        if (stmt->kind != STMT_ASSIGN || stmt->target->op != OP_FIELD) {
            forget_fields(&known, effects_of(pipe, (StmtList){&stmt, 1, 1}).writes);
            continue;
        }
        forget_bits(&known, stmt->target);
        if (stmt->value->op == OP_CONST)
            learn(&known, (Fact){stmt->target, stmt->value, false});
    }
    return known_value(&known, test);
}

static Path path_of_side(const Pipe *pipe, const KnownValues *known, Stmt *fork, bool holds, Expr *test) {
    KnownValues inside = known_copy(known);
    StmtList *body = holds ? &fork->body : &fork->otherwise;
    learn_condition(&inside, fork->value, holds);
    return (Path){body, outcome_after(pipe, inside, *body, test)};
}

static PathList paths_of_if(const Pipe *pipe, const KnownValues *known, Stmt *fork, Expr *test) {
    PathList paths = {0};
    PUSH(paths, path_of_side(pipe, known, fork, true, test));
    PUSH(paths, path_of_side(pipe, known, fork, false, test));
    return paths;
}

static PathList paths_of_apply(const Pipe *pipe, const KnownValues *known, Stmt *fork, Expr *test) {
    PathList paths = {0};
    Stmt *alone = stmt_apply(fork->pos, fork->table);
    KnownValues after = known_copy(known);
    forget_fields(&after, effects_of(pipe, (StmtList){&alone, 1, 1}).writes);
    branches_complete(fork);
    FOR_EACH (Branch *, branch, fork->branches)
        PUSH(paths, (Path){&branch->body, outcome_after(pipe, known_copy(&after), branch->body, test)});
    return paths;
}

static bool may_be(const Expr *outcome, bool value) {
    return outcome && (outcome->op != OP_CONST || bits_is_zero(outcome->value) != value);
}

// Whether each of the test's bodies is reached from exactly one path, and some path decides it.
static bool needs_no_copy(PathList paths, const Stmt *next) {
    uint32_t bodies = 0, otherwises = 0, decided = 0;
    FOR_EACH (Path, path, paths) {
        bodies += may_be(path.outcome, true);
        otherwises += may_be(path.outcome, false);
        decided += path.outcome && path.outcome->op == OP_CONST;
    }
    return decided && (bodies == 1 || !next->body.len) && (otherwises == 1 || !next->otherwise.len);
}

// The move makes the test wait for the fork's condition. That pays if the test reads what the fork writes, if
// the two share a memory, or if they test the same fields and their bodies depend on each other.
static bool is_worth_it(const Pipe *pipe, Stmt *fork, Stmt *next) {
    const Effects before = effects_of(pipe, (StmtList){&fork, 1, 1});
    const Effects after = effects_of(pipe, (StmtList){&next, 1, 1});
    Effects tested = effects_of(pipe, (StmtList){0}), forked = effects_of(pipe, (StmtList){0});
    effects_add_reads(&tested, next->value);
    if (sets_meet(before.writes, tested.reads) || sets_meet(before.memories, after.memories))
        return true;
    effects_add_reads(&forked, fork->value);
    return fork->kind == STMT_IF && sets_meet(tested.reads, forked.reads) &&
           (sets_meet(before.writes, after.reads) || sets_meet(before.writes, after.writes));
}

bool thread_test(const Pipe *pipe, const KnownValues *known, Stmt *fork, Stmt *next) {
    if (next->kind != STMT_IF || (fork->kind != STMT_IF && !fork->branches.len) ||
        !is_worth_it(pipe, fork, next))
        return false;
    PathList paths;
    if (fork->kind == STMT_IF)
        paths = paths_of_if(pipe, known, fork, next->value);
    else
        paths = paths_of_apply(pipe, known, fork, next->value);
    if (!needs_no_copy(paths, next))
        return false;
    FOR_EACH (Path, path, paths) {
        if (may_be(path.outcome, true) && may_be(path.outcome, false))
            PUSH(*path.body, CLONE(Stmt, next));
        else if (may_be(path.outcome, true))
            APPEND(*path.body, next->body);
        else if (path.outcome)
            APPEND(*path.body, next->otherwise);
    }
    return true;
}
