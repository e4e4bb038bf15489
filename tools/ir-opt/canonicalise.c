// Brings a pipe to the canonical form that the other passes and the rules expect. Every expression is
// simplified by libcommon/rules, blocks without annotations are opened, and assignments that follow an exit
// are dropped.
#include "midend.h"

static Expr *simplify_visited(Expr *expr, void *context) {
    (void)context;
    return simplify_node(expr);
}

static void canonicalise_stmts(StmtList *stmts);

static void add_canonical(StmtList *kept, StmtList stmts) {
    FOR_EACH (Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_BLOCK && !stmt->annotations.len) {
            add_canonical(kept, stmt->body);
            continue;
        }
        if (kept->len && LAST(*kept)->kind == STMT_EXIT && stmt->kind == STMT_ASSIGN)
            continue;
        stmt_rewrite_reads(stmt, simplify_visited, NULL);
        stmt->target = simplify(stmt->target);
        canonicalise_stmts(&stmt->body);
        canonicalise_stmts(&stmt->otherwise);
        FOR_EACH (Branch *, branch, stmt->branches)
            canonicalise_stmts(&branch->body);
        PUSH(*kept, stmt);
    }
}

static void canonicalise_stmts(StmtList *stmts) {
    StmtList kept = {0};
    add_canonical(&kept, *stmts);
    *stmts = kept;
}

void canonicalise(Pipe *pipe) {
    FOR_EACH (Thread *, thread, pipe->threads) {
        canonicalise_stmts(&thread->control);
        canonicalise_stmts(&thread->deparser_body);
    }
    FOR_EACH (Table *, table, pipe->tables) {
        FOR_EACH (Key *, key, table->keys)
            key->value = simplify(key->value);
        FOR_EACH (Action *, action, table->actions)
            canonicalise_stmts(&action->body);
    }
    FOR_EACH (Extern *, unit, pipe->externs)
        canonicalise_stmts(&unit->body);
    FOR_EACH (State *, state, pipe->states)
        canonicalise_stmts(&state->body);
}
