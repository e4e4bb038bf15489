// The legality check of packing. After a chunk is assigned, it runs instruction selection for every clause
// that writes its container or reads the chunk. Operands that have no container yet are taken to lie wherever
// suits, so each conflict shows when the last of its chunks is assigned.
//
// For a clause that fails, repair_for finds the statement and the operand at fault by trying again without
// each, and chooses the repair.
#include "packer.h"
#include "parsing.h"
#include "pipefit/expr.h"
#include "pipefit/instruction.h"

enum { SELECTION_WORK = 2 }; // counted for selecting an instruction, beside one for each statement

// Why the statements have no instruction for the container, or NULL if they have one.
static const char *why_illegal(const Layout *layout, StmtList clause, Container container) {
    const ArenaMark mark = arena_mark();
    const char *why;
    instruction_for(layout, clause, container, &why);
    arena_release(mark);
    return why;
}

static bool check(Packer *packer, const Clause *clause, Container container, ViolationList *violations) {
    const ArenaMark mark = arena_mark();
    const char *why = NULL;
    packer->work += SELECTION_WORK + clause->action->body.len;
    if (!packer->awaits_repair[clause->id]) {
        const Instruction *instruction =
            instruction_for(packer->layout, clause->action->body, container, &why);
        packer->data_cost = MAX(packer->data_cost, data_cost(clause->table, instruction));
    }
    arena_release(mark);
    if (why && violations)
        PUSH(*violations, (Violation){clause, container, why});
    return !why || violations;
}

static bool check_writers(Packer *packer, Container container, ViolationList *violations) {
    const SliceList residents = layout_container(packer->layout, container);
    packer->now++;
    for (uint32_t i = residents.len; i--;) {
        FOR_EACH (const Clause *, clause, field_info(packer->analysis, residents.at[i]->field)->writers) {
            if (packer->seen[clause->id] != packer->now && !check(packer, clause, container, violations))
                return false;
            packer->seen[clause->id] = packer->now;
        }
    }
    return true;
}

static bool check_reader(Packer *packer, const Clause *clause, const Slice *source,
                         ViolationList *violations) {
    const Expr bits = {OP_FIELD, source->width, source->field, .lo = source->lo};
    FOR_EACH (const Stmt *, stmt, clause->action->body) {
        if (stmt->kind != STMT_ASSIGN || stmt->value->op == OP_HASH || !expr_reads(stmt->value, &bits))
            continue;
        const SliceList targets = layout_field(packer->layout, stmt->target->field);
        FOR_EACH (const Slice *, target, targets)
            if (target->container != source->container &&
                !check(packer, clause, target->container, violations))
                return false;
    }
    return true;
}

bool is_legal(Packer *packer, const Chunk *chunk, ViolationList *violations) {
    const Container container = chunk->placed.at[0]->container;
    SliceList residents = layout_container(packer->layout, container);
    residents.len -= chunk->placed.len;
    packer->data_cost = 0;
    if (parser_conflict(packer->analysis, chunk->placed, residents) ||
        !check_writers(packer, container, violations))
        return false;
    FOR_EACH (const Slice *, slice, chunk->placed)
        FOR_EACH (const Clause *, clause, field_info(packer->analysis, slice->field)->readers)
            if (!check_reader(packer, clause, slice, violations))
                return false;
    return true;
}

bool is_legal_after_removal(Packer *packer, Container container) {
    return check_writers(packer, container, NULL);
}

static StmtList only(Stmt **stmt) {
    return (StmtList){stmt, 1, 1};
}

// Whether the statement would fail wherever its operands lay.
static bool is_target_at_fault(const Packer *packer, Stmt *stmt, Container container) {
    Layout *bare = MAKE(Layout, .chip = packer->layout->chip);
    const SliceList residents = layout_container(packer->layout, container),
                    own = layout_field(packer->layout, stmt->target->field);
    FOR_EACH (Slice *, slice, residents)
        layout_add(bare, slice);
    FOR_EACH (Slice *, slice, own)
        if (slice->container != container)
            layout_add(bare, slice);
    return why_illegal(bare, only(&stmt), container);
}

// Whether the statement would do if this operand could lie anywhere.
static bool is_operand_at_fault(const Packer *packer, const Stmt *stmt, const Expr *operand,
                                Container container) {
    Field nowhere = {.id = packer->analysis->pipe->fields.len, .width = operand->field->width};
    Expr moved = *operand;
    moved.field = &nowhere;
    Stmt *trial = CLONE(Stmt, stmt);
    trial->value = expr_replace(stmt->value, operand, &moved);
    return !why_illegal(packer->layout, only(&trial), container);
}

// The operand that is an extern's result with zeros above it, or NULL. With `counts_any`, it need have no
// zeros.
static Expr *result_operand(const Expr *value, bool counts_any) {
    FOR_EACH (Expr *, arg, value->args) {
        Expr *bits = unextended(arg);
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

// The repair for a statement that has no instruction even by itself.
static Repair repair_alone(const Packer *packer, Violation violation, Stmt *stmt) {
    const Operands operands = operands_of(stmt);
    const bool has_own_target = is_repair_temporary(stmt->target->field);
    Repair repair = {REPAIR_TARGET, violation.clause, stmt, .why = violation.why};
    Expr *result = result_operand(stmt->value, has_own_target);
    if (result && is_target_at_fault(packer, stmt, violation.container))
        return (Repair){REPAIR_RESULT, violation.clause, stmt, result, .why = violation.why};
    if (!has_own_target && stmt->value->op != OP_FIELD &&
        is_target_at_fault(packer, stmt, violation.container))
        return repair;
    FOR_EACH (Expr *, operand, operands) {
        if (stmt->value->op != OP_FIELD && is_repair_temporary(operand->field))
            continue;
        if (!repair.bits || is_operand_at_fault(packer, stmt, operand, violation.container))
            repair = (Repair){REPAIR_OPERAND, violation.clause, stmt, operand, .why = violation.why};
    }
    // Another copy of the target would fare no better, but one of the operand with its zeros lies like the
    // target.
    if (has_own_target && !repair.bits && widened_copy(stmt->value))
        return (Repair){REPAIR_OPERAND, violation.clause, stmt, widened_copy(stmt->value),
                        .why = violation.why};
    return repair;
}

// The repair for statements that each have an instruction, but none in common. One is delayed: the last
// without which the rest can be done together, or else the last of all.
static Repair repair_joint_write(const Packer *packer, Violation violation, StmtList writers) {
    Stmt *leaving = LAST(writers);
    FOR_EACH (Stmt *, stmt, writers) {
        StmtList rest = {0};
        FOR_EACH (Stmt *, other, writers)
            if (other != stmt)
                PUSH(rest, other);
        if (stmt->kind == STMT_ASSIGN && !why_illegal(packer->layout, rest, violation.container))
            leaving = stmt;
    }
    return (Repair){REPAIR_DELAY, violation.clause, leaving, .writers = writers, .why = violation.why};
}

Repair repair_for(Packer *packer, Violation violation) {
    StmtList writers = {0};
    FOR_EACH (Stmt *, stmt, violation.clause->action->body) {
        if (!writes_container(packer->layout, stmt, violation.container))
            continue;
        if (stmt->kind == STMT_ASSIGN && why_illegal(packer->layout, only(&stmt), violation.container))
            return repair_alone(packer, violation, stmt);
        if (stmt->kind == STMT_ASSIGN)
            PUSH(writers, stmt);
    }
    if (!writers.len)
        diag_fatal(EXIT_PROGRAM, violation.clause->action->pos, "this cannot be invalidated: %s",
                   violation.why);
    return repair_joint_write(packer, violation, writers);
}
