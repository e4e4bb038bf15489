// Drops the Emits of headers that the control makes invalid on every path and never makes valid, as egress
// does with a bridge header. Their fields then need no containers at the deparser.
#include "context.h"

bool body_writes(StmtList body, const Field *field) {
    FOR_EACH (const Stmt *, stmt, body)
        if (stmt->target && stmt->target->field == field)
            return true;
    return false;
}

static bool may_exit(const Stmt *apply) {
    FOR_EACH (const Action *, action, apply->table->actions)
        if (action->exits)
            return true;
    FOR_EACH (const Branch *, branch, apply->branches)
        FOR_EACH (const Stmt *, inner, branch->body)
            if (may_exit(inner))
                return true;
    return false;
}

static bool block_writes(StmtList block, const Field *flag);

static bool apply_writes(const Stmt *apply, const Field *flag) {
    bool always = apply->table->condition ? apply->branches.len == 2 : apply->table->actions.len > 0;
    FOR_EACH (const Action *, action, apply->table->actions)
        always &= body_writes(action->body, flag);
    for (uint32_t i = 0; apply->table->condition && i < apply->branches.len; i++)
        always &= block_writes(apply->branches.at[i]->body, flag);
    return always;
}

// Whether every path through the block writes the flag.
static bool block_writes(StmtList block, const Field *flag) {
    FOR_EACH (const Stmt *, apply, block) {
        if (apply_writes(apply, flag))
            return true;
        if (may_exit(apply))
            return false;
    }
    return false;
}

bool drop_dead_emits(const ClotContext *context) {
    EmitList *emits = &context->thread->deparser->emits;
    const uint32_t count = emits->len;
    for (uint32_t i = count; i--;) {
        const Field *flag = emits->at[i]->when;
        const bool gates_sums = flag->header && flag->header->gates_sums;
        if (!gates_sums && !is_set_by_tables(context, flag) && block_writes(context->thread->control, flag))
            REMOVE_AT(*emits, i);
    }
    return emits->len < count;
}
