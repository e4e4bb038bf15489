// On a chip without valid bits, the deparser ignores an intrinsic field unless its flag is set.
#include "dataflow.h"
#include "pipefit/parde.h"
#include "uses.h"

bool has_own_flag(const Checker *checker, const Field *field) {
    DeparserInput input;
    return field->flag && deparser_input(checker->chip, field, &input) && input.starts_invalid;
}

// Whether the write may give a selector a value that has no field set. Such a write clears the flag. The
// value may be a constant, or come through a temporary.
static bool may_select_nothing(const Deparser *deparser, const Stmt *stmt) {
    const Expr *constant = constant_assigned(stmt);
    bool is_selector = false;
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        if (set->selector != stmt->target->field)
            continue;
        if (constant && bits_low(constant->value) == set->number)
            return false;
        is_selector = true;
    }
    return is_selector &&
           (constant || (stmt->value->op == OP_FIELD && stmt->value->field->kind == FIELD_TEMPORARY));
}

// Whether the deparser must see this write. A write of zeros may only be what is left of an invalidation, or
// make a container ready for the field.
static bool must_be_heeded(const Checker *checker, const Cfg *cfg, const Stmt *stmt) {
    const Expr *constant = constant_assigned(stmt);
    return stmt->kind == STMT_ASSIGN && has_own_flag(checker, stmt->target->field) &&
           !(constant && bits_is_zero(constant->value)) && !may_select_nothing(cfg->thread->deparser, stmt);
}

static bool writes_flag(const Cfg *cfg, uint32_t point, const Field *flag) {
    FOR_EACH (uint32_t, literal, cfg->points.at[point].assigned)
        if (literal == literal_of(cfg, flag, true) || literal == literal_of(cfg, flag, false))
            return true;
    return false;
}

// The flag's write may be in another clause, before the point or after it. A later one may clear it again.
static bool can_end_unflagged(const Cfg *cfg, uint32_t point, const Field *flag) {
    const ArenaMark mark = arena_mark();
    const uint32_t deparser = cfg->points.len - 1;
    const Dataflow written = dataflow_new(cfg);
    dataflow_gen_all(&written, point, 1);
    for (uint32_t later = point; later < deparser; later++)
        if (writes_flag(cfg, later, flag))
            written.at[later].killed = 1;
    dataflow_solve(&written, deparser);
    const bool can = fact_allows(cfg, written.at[deparser].entering, flag, false);
    arena_release(mark);
    return can;
}

static void check_action(Checker *checker, const Cfg *cfg, uint32_t point) {
    const Action *action = cfg->points.at[point].action;
    FOR_EACH (const Stmt *, stmt, action->body)
        if (must_be_heeded(checker, cfg, stmt) && can_end_unflagged(cfg, point, stmt->target->field->flag))
            breach(checker, stmt->pos, "intrinsic-flag",
                   "action %s writes %s, but a packet can then reach the deparser without its flag",
                   action->name, field_full_name(stmt->target->field));
}

void check_input_flags(Checker *checker) {
    FOR_EACH (const Thread *, thread, checker->pipe->threads) {
        if (!thread->deparser)
            continue;
        const Cfg *cfg = cfg_of(checker, thread->gress);
        FOR_EACH (Point, point, cfg->points)
            if (point.action && !point.table->is_housekeeping)
                check_action(checker, cfg, point_index);
    }
}
