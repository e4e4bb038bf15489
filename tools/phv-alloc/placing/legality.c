// Whether every clause still has its instructions, and what to repair when one has not.
#include "parsing.h"
#include "pipefit/expr.h"
#include "pipefit/instruction.h"
#include "placer.h"

// The instruction is not kept, so neither is its memory.
static const char *flaw_in(const Layout *layout, StmtList clause, Container container) {
    const ArenaMark mark = arena_mark();
    const char *why;
    instruction_for(layout, clause, container, &why);
    arena_release(mark);
    return why;
}

static bool check(Placer *placer, const Clause *clause, Container container, FlawList *flaws) {
    const ArenaMark mark = arena_mark();
    const char *why = NULL;
    placer->work += clause->action->body.len;
    if (!placer->is_doomed[clause->id]) {
        const Instruction *instruction =
            instruction_for(placer->layout, clause->action->body, container, &why);
        placer->data_cost = MAX(placer->data_cost, data_cost(clause->table, instruction));
    }
    arena_release(mark);
    if (why && flaws)
        PUSH(*flaws, (Flaw){clause, container, why});
    return !why || flaws;
}

static bool check_writers(Placer *placer, Container container, FlawList *flaws) {
    const SliceList residents = layout_container(placer->layout, container);
    placer->now++;
    for (uint32_t i = residents.len; i--;) {
        FOR_EACH (const Clause *, clause, need_of(placer->survey, residents.at[i]->field)->writers) {
            if (placer->seen[clause->id] != placer->now && !check(placer, clause, container, flaws))
                return false;
            placer->seen[clause->id] = placer->now;
        }
    }
    return true;
}

static bool check_reader(Placer *placer, const Clause *clause, const Slice *source, FlawList *flaws) {
    const Expr bits = {OP_FIELD, source->width, source->field, .lo = source->lo};
    FOR_EACH (const Stmt *, stmt, clause->action->body) {
        if (stmt->kind != STMT_ASSIGN || stmt->value->op == OP_HASH || !expr_reads(stmt->value, &bits))
            continue;
        const SliceList targets = layout_field(placer->layout, stmt->target->field);
        FOR_EACH (const Slice *, target, targets)
            if (target->container != source->container && !check(placer, clause, target->container, flaws))
                return false;
    }
    return true;
}

bool is_legal(Placer *placer, const Unit *unit, FlawList *flaws) {
    const Container container = unit->placed.at[0]->container;
    SliceList residents = layout_container(placer->layout, container);
    residents.len -= unit->placed.len;
    placer->data_cost = 0;
    if (parser_misfit(placer->survey, unit->placed, residents) || !check_writers(placer, container, flaws))
        return false;
    FOR_EACH (const Slice *, slice, unit->placed)
        FOR_EACH (const Clause *, clause, need_of(placer->survey, slice->field)->readers)
            if (!check_reader(placer, clause, slice, flaws))
                return false;
    return true;
}

bool can_do_without(Placer *placer, Container container) {
    return check_writers(placer, container, NULL);
}

static StmtList only(Stmt **stmt) {
    return (StmtList){stmt, 1, 1};
}

// Whether the statement would fail wherever its operands lay.
static bool is_target_at_fault(const Placer *placer, Stmt *stmt, Container container) {
    Layout *bare = MAKE(Layout, .chip = placer->layout->chip);
    const SliceList residents = layout_container(placer->layout, container),
                    own = layout_field(placer->layout, stmt->target->field);
    FOR_EACH (Slice *, slice, residents)
        layout_add(bare, slice);
    FOR_EACH (Slice *, slice, own)
        if (slice->container != container)
            layout_add(bare, slice);
    return flaw_in(bare, only(&stmt), container);
}

// Whether the statement would do if this operand could lie anywhere.
static bool is_operand_at_fault(const Placer *placer, const Stmt *stmt, const Expr *operand,
                                Container container) {
    Field nowhere = {.id = placer->survey->pipe->fields.len, .width = operand->field->width};
    Expr moved = *operand;
    moved.field = &nowhere;
    Stmt *trial = CLONE(Stmt, stmt);
    trial->value = expr_replace(stmt->value, operand, &moved);
    return !flaw_in(placer->layout, only(&trial), container);
}

// An extern's result that an operation takes with zeros above it, or if `counts_any` at all; or NULL.
static Expr *result_operand(const Expr *value, bool counts_any) {
    FOR_EACH (Expr *, arg, value->args) {
        Expr *bits = arg->op == OP_CONCAT ? LAST(arg->args) : arg;
        if (bits->op == OP_RESULT && (counts_any || bits != arg))
            return bits;
    }
    return NULL;
}

// An operand that is a copy with zeros above it, or NULL.
static Expr *widened_copy(const Expr *value) {
    FOR_EACH (Expr *, arg, value->args)
        if (arg->op == OP_CONCAT && LAST(arg->args)->op == OP_FIELD &&
            is_repair_temporary(LAST(arg->args)->field))
            return arg;
    return NULL;
}

static Repair repair_alone(const Placer *placer, Flaw flaw, Stmt *stmt) {
    const Operands operands = operands_of(stmt);
    const bool has_own_target = is_repair_temporary(stmt->target->field);
    Repair repair = {REPAIR_TARGET, flaw.clause, stmt, .why = flaw.why};
    Expr *result = result_operand(stmt->value, has_own_target);
    if (result && is_target_at_fault(placer, stmt, flaw.container))
        return (Repair){REPAIR_RESULT, flaw.clause, stmt, result, .why = flaw.why};
    if (!has_own_target && stmt->value->op != OP_FIELD && is_target_at_fault(placer, stmt, flaw.container))
        return repair;
    FOR_EACH (Expr *, operand, operands) {
        if (stmt->value->op != OP_FIELD && is_repair_temporary(operand->field))
            continue;
        if (!repair.bits || is_operand_at_fault(placer, stmt, operand, flaw.container))
            repair = (Repair){REPAIR_OPERAND, flaw.clause, stmt, operand, .why = flaw.why};
    }
    // Another copy of the target would fare no better, but one of the operand with its zeros lies like the
    // target.
    Expr *widened = has_own_target && !repair.bits ? widened_copy(stmt->value) : NULL;
    return widened ? (Repair){REPAIR_OPERAND, flaw.clause, stmt, widened, .why = flaw.why} : repair;
}

static bool writes(const Placer *placer, const Stmt *stmt, Container container) {
    const PieceList pieces = stmt->target ? layout_pieces(placer->layout, stmt->target) : (PieceList){0};
    FOR_EACH (Piece, piece, pieces)
        if (piece.container == container)
            return true;
    return false;
}

// Of statements that can each be done alone, one leaves: the one without which the rest can be done together,
// or else the last. One that copies a field can go by the hash path, which may cost no stage.
static Repair repair_crowd(const Placer *placer, Flaw flaw, StmtList crowd) {
    Stmt *leaving = LAST(crowd);
    FOR_EACH (Stmt *, stmt, crowd) {
        StmtList rest = {0};
        FOR_EACH (Stmt *, other, crowd)
            if (other != stmt)
                PUSH(rest, other);
        if (stmt->kind == STMT_ASSIGN && !flaw_in(placer->layout, rest, flaw.container))
            leaving = stmt;
    }
    return (Repair){REPAIR_DELAY, flaw.clause, leaving, .crowd = crowd, .why = flaw.why};
}

Repair repair_for(Placer *placer, Flaw flaw) {
    StmtList crowd = {0};
    FOR_EACH (Stmt *, stmt, flaw.clause->action->body) {
        if (!writes(placer, stmt, flaw.container))
            continue;
        if (stmt->kind == STMT_ASSIGN && flaw_in(placer->layout, only(&stmt), flaw.container))
            return repair_alone(placer, flaw, stmt);
        if (stmt->kind == STMT_ASSIGN)
            PUSH(crowd, stmt);
    }
    if (!crowd.len)
        diag_fatal(EXIT_PROGRAM, flaw.clause->action->pos, "this cannot be invalidated: %s", flaw.why);
    return repair_crowd(placer, flaw, crowd);
}
