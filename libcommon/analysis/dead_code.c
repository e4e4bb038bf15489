// Dead-code elimination, at the level of bits and at any level of the IR. A walk of liveness.c notes which
// bits of each statement's target are live after it. A statement with none goes, and a move is narrowed to
// those that are. When a test goes, its operands may die too, so the thread is walked again.
#include "pipefit/liveness.h"
#include "pipefit/map.h"
#include "pipefit/stmt.h"

// What is live after a statement, at any of its table's applies.
typedef struct {
    uint32_t lo, end; // the bits of an assignment's target
    uint64_t results; // a mask of a call's results
} LivePart;

typedef struct {
    Map used_bits; // by statement
    bool has_dropped_gateway;
} Pruner;

static LivePart live_part(const Liveness *liveness, Live live, const Expr *target) {
    const uint32_t first = liveness->first_bit[target->field->id] + target->lo;
    LivePart used = {0, target->width, 0};
    while (used.lo < used.end && !set_has(live.read, first + used.lo) &&
           !set_has(live.if_valid, first + used.lo))
        used.lo++;
    while (used.lo < used.end && !set_has(live.read, first + used.end - 1) &&
           !set_has(live.if_valid, first + used.end - 1))
        used.end--;
    return used;
}

static void note_live_part(const Liveness *liveness, Stmt *stmt, Live after) {
    Pruner *pruner = liveness->context;
    LivePart **known = (LivePart **)map_slot(&pruner->used_bits, &stmt, sizeof stmt);
    if (!*known)
        *known = MAKE(LivePart, .lo = UINT32_MAX);
    if (stmt->kind == STMT_ASSIGN && stmt->target->op == OP_FIELD && is_live(liveness, after, stmt->target)) {
        const LivePart used = live_part(liveness, after, stmt->target);
        **known = (LivePart){MIN(used.lo, (*known)->lo), MAX(used.end, (*known)->end), 0};
    }
    FOR_EACH (const Expr *, result, stmt->results)
        if (result->op != OP_FIELD || is_live(liveness, after, result))
            (*known)->results |= (uint64_t)1 << (result_index % 64);
}

static bool only_moves(const Expr *value) {
    return value->op == OP_FIELD || value->op == OP_CONST || value->op == OP_PARAM ||
           value->op == OP_LOOKAHEAD || value->op == OP_HASH;
}

// Whether the assignment stays.
static bool narrow(Stmt *stmt, LivePart used) {
    if (used.lo >= used.end || expr_equal(stmt->target, stmt->value))
        return false;
    if (only_moves(stmt->value)) {
        stmt->target = expr_slice(stmt->target, used.lo, used.end - used.lo);
        stmt->value = expr_slice(stmt->value, used.lo, used.end - used.lo);
    }
    return true;
}

static bool does_nothing(const Table *table) {
    FOR_EACH (const Action *, action, table->actions)
        if (action->body.len || action->exits)
            return false;
    return !table->api;
}

static void prune(Pruner *pruner, StmtList *stmts);

static bool apply_stays(Pruner *pruner, Stmt *apply) {
    FOR_EACH (Action *, action, apply->table->actions)
        prune(pruner, &action->body);
    BranchList branches = {0};
    FOR_EACH (Branch *, branch, apply->branches) {
        prune(pruner, &branch->body);
        if (branch->body.len)
            PUSH(branches, branch);
    }
    apply->branches = branches;
    const bool stays = branches.len || !does_nothing(apply->table);
    pruner->has_dropped_gateway |= !stays && (apply->table->condition || apply->table->keys.len);
    return stays;
}

static bool stmt_stays(Pruner *pruner, Stmt *stmt) {
    const LivePart *used = map_get_by_address(&pruner->used_bits, stmt);
    if (!used && (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_CALL))
        return true; // it stands where no packet comes, such as on the hit of a table with no key
    switch (stmt->kind) {
    case STMT_ASSIGN: return stmt->target->op != OP_FIELD || narrow(stmt, *used);
    case STMT_CALL:
        if (stmt->results.len && !used->results && stmt->method == METHOD_DRAW)
            return false;
        while (stmt->results.len && !(used->results >> (stmt->results.len - 1) % 64 & 1))
            stmt->results.len--;
        return true;
    case STMT_APPLY: return apply_stays(pruner, stmt);
    case STMT_IF:
    case STMT_BLOCK:
        prune(pruner, &stmt->body);
        prune(pruner, &stmt->otherwise);
        pruner->has_dropped_gateway |= stmt->value && !stmt->body.len && !stmt->otherwise.len;
        return stmt->body.len || stmt->otherwise.len;
    default: return true;
    }
}

static bool is_drawn_from(StmtList clause, const Extern *unit) {
    FOR_EACH (const Stmt *, stmt, clause)
        if (expr_reads_result(stmt->value, unit))
            return true;
    return false;
}

static void prune(Pruner *pruner, StmtList *stmts) {
    StmtList kept = {0};
    FOR_EACH (Stmt *, stmt, *stmts) {
        if (!stmt_stays(pruner, stmt))
            continue;
        PUSH(kept, stmt);
        // A table that is applied twice comes by again, and its statements have been narrowed by then.
        LivePart *used = stmt->kind == STMT_ASSIGN ? map_get_by_address(&pruner->used_bits, stmt) : NULL;
        if (used)
            *used = (LivePart){0, stmt->target->width, 0};
    }
    for (uint32_t i = kept.len; i--;)
        if (kept.at[i]->method == METHOD_DRAW && !kept.at[i]->results.len &&
            !is_drawn_from(kept, kept.at[i]->unit))
            REMOVE_AT(kept, i);
    *stmts = kept;
}

// From `pipe` on, no statement of a parser reads what another has written to a container.
static void prune_parser(const Liveness *liveness, const Parser *parser, Live at_start) {
    FOR_EACH (State *, state, parser->states) {
        StmtList kept = {0};
        FOR_EACH (Stmt *, stmt, state->body)
            if (stmt->kind != STMT_ASSIGN || !field_takes_container(stmt->target->field) ||
                narrow(stmt, live_part(liveness, at_start, stmt->target)))
                PUSH(kept, stmt);
        state->body = kept;
    }
}

static void prune_thread(const Pipe *pipe, Thread *thread) {
    for (bool again = true; again;) {
        Pruner pruner = {0};
        Liveness liveness = liveness_new(pipe);
        liveness.visit_stmt = note_live_part;
        liveness.context = &pruner;
        const Live at_start = liveness_walk(&liveness, thread);
        prune(&pruner, &thread->control);
        again = pruner.has_dropped_gateway;
        for (uint32_t i = 0; !again && thread->deparser && i < thread->parsers.len; i++)
            prune_parser(&liveness, thread->parsers.at[i], at_start);
    }
}

void remove_dead_code(Pipe *pipe) {
    FOR_EACH (Thread *, thread, pipe->threads)
        prune_thread(pipe, thread);
}
