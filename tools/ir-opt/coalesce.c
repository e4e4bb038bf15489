// Copy coalescing. The front end copies each argument into a temporary before a call, and back after it. Such
// a temporary can be the original field itself unless the two interfere, which they do if one is written
// while the other is live with another value. Each round picks candidate copies, finds their interference by
// a walk of liveness, and merges those that have none.
#include "midend.h"
#include "pipefit/liveness.h"

enum { MAX_ROUNDS = 6 };

typedef struct {
    Expr *temporary, *original;
    bool interferes;
} Copy;

typedef LIST_OF(Copy *) CopyList;

typedef struct {
    Pipe *pipe;
    CopyList *copies; // by field, those that it is in
    Expr **merged;    // by field
} Coalescer;

// Whether a temporary may be merged into these bits. An element of a stack, whose name has a `[`, may not.
static bool can_absorb(const Expr *expr) {
    return expr->op == OP_FIELD && !strchr(expr->field->name, '[') && expr->field->kind != FIELD_STATEFUL &&
           !expr->field->is_intrinsic;
}

// `part` is some bits of a temporary, and is copied to or from `other`. In one round a field is either merged
// away or merged into, and a temporary has one candidate.
static void note_candidate(Coalescer *pass, const Expr *part, const Expr *other) {
    if (part->op != OP_FIELD || part->field->kind != FIELD_TEMPORARY || !can_absorb(other) ||
        other->lo < part->lo || other->lo - part->lo + part->field->width > other->field->width)
        return;
    Expr *original = expr_field_slice(other->field, other->lo - part->lo, part->field->width);
    CopyList *own = &pass->copies[part->field->id], *others = &pass->copies[other->field->id];
    FOR_EACH (const Copy *, copy, *others)
        if (expr_overlaps(copy->original, original) || copy->temporary->field == other->field)
            return;
    if (own->len || own == others)
        return;
    PUSH(*own, MAKE(Copy, expr_field(part->field), original, false));
    PUSH(*others, own->at[0]);
}

static void note_copy_out(Stmt *stmt, void *pass) {
    if (stmt->kind == STMT_ASSIGN)
        note_candidate(pass, stmt->value, stmt->target);
}

static void note_copy_in(Stmt *stmt, void *pass) {
    if (stmt->kind == STMT_ASSIGN)
        note_candidate(pass, stmt->target, stmt->value);
}

static void note_write(const Liveness *liveness, const Expr *target, const Expr *value, Live after) {
    const Coalescer *pass = liveness->context;
    for (uint32_t i = 0; target && target->op == OP_FIELD && i < pass->copies[target->field->id].len; i++) {
        Copy *copy = pass->copies[target->field->id].at[i];
        const bool is_temporary = copy->temporary->field == target->field;
        const Expr *own = is_temporary ? copy->temporary : copy->original;
        const Expr *other = is_temporary ? copy->original : copy->temporary;
        const uint32_t from = MAX(own->lo, target->lo);
        const uint32_t to = MIN(own->lo + own->width, target->lo + target->width);
        if (from >= to)
            continue;
        const Expr *counterpart = expr_field_slice(other->field, other->lo + from - own->lo, to - from);
        if (!expr_equal(counterpart, value))
            copy->interferes |= is_live(liveness, after, counterpart);
    }
}

static void note_writes(const Liveness *liveness, Stmt *stmt, Live after) {
    note_write(liveness, stmt->target, stmt->value, after);
    FOR_EACH (const Expr *, result, stmt->results)
        note_write(liveness, result, NULL, after);
}

static Expr *merged_bits(Expr *expr, void *context) {
    const Coalescer *pass = context;
    if (expr->op != OP_FIELD || !pass->merged[expr->field->id])
        return expr;
    return expr_slice(pass->merged[expr->field->id], expr->lo, expr->width);
}

static void merge_in(Stmt *stmt, void *pass) {
    stmt_rewrite_reads(stmt, merged_bits, pass);
    stmt->target = expr_rewrite(stmt->target, merged_bits, pass);
    for (uint32_t i = 0; i < stmt->results.len; i++)
        stmt->results.at[i] = expr_rewrite(stmt->results.at[i], merged_bits, pass);
}

static void visit_match_action(Coalescer *pass, StmtVisitor visit) {
    FOR_EACH (const Thread *, thread, pass->pipe->threads)
        stmts_visit(thread->control, visit, pass);
    FOR_EACH (const Table *, table, pass->pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            stmts_visit(action->body, visit, pass);
}

static bool choose_merges(Coalescer *pass) {
    Liveness liveness = liveness_new(pass->pipe);
    liveness.visit_stmt = note_writes;
    liveness.context = pass;
    bool has_any = false;
    FOR_EACH (const Thread *, thread, pass->pipe->threads) {
        const Live at_start = liveness_walk(&liveness, thread);
        FOR_EACH (const Field *, field, pass->pipe->fields) {
            if (!pass->copies[field->id].len)
                continue;
            const Copy *copy = pass->copies[field->id].at[0];
            if (copy->temporary->field != field || field->gress != thread->gress || copy->interferes ||
                is_live(&liveness, at_start, copy->temporary))
                continue;
            pass->merged[field->id] = copy->original;
            has_any = true;
        }
    }
    return has_any;
}

static bool coalesce_once(Pipe *pipe) {
    Coalescer pass = {pipe, NEW_ARRAY(CopyList, pipe->fields.len), NEW_ARRAY(Expr *, pipe->fields.len)};
    visit_match_action(&pass, note_copy_out);
    visit_match_action(&pass, note_copy_in);
    if (!choose_merges(&pass))
        return false;
    visit_match_action(&pass, merge_in);
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (Key *, key, table->keys)
            key->value = expr_rewrite(key->value, merged_bits, &pass);
    FOR_EACH (const Extern *, unit, pipe->externs) {
        stmts_visit(unit->body, merge_in, &pass);
        stmts_visit(unit->overflow, merge_in, &pass);
        stmts_visit(unit->underflow, merge_in, &pass);
    }
    return true;
}

void coalesce_copies(Pipe *pipe) {
    for (uint32_t round = 0; round < MAX_ROUNDS && coalesce_once(pipe);)
        round++;
}
