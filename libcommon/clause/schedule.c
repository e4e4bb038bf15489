// List scheduling of straight-line code into clauses, as soon as possible. Statements arrive in the program's
// order, and each goes into the earliest clause that can take it. A statement moves up past a clause that it
// reads by forward substitution: it takes in the values that the clause assigns, for as long as it stays, or
// becomes, one operation of the chip. When the sequence is finished, temporaries that nothing reads are
// dropped, and each clause becomes a table.
#include "lowering.h"
#include "pipefit/chip.h"
#include "pipefit/hash.h"
#include "pipefit/stateful.h"
#include "pipefit/substitute.h"

// In nodes: an expression that substitution grows this large is given up, or is not moved further.
enum { LARGEST_SUBSTITUTION = 200, LARGEST_MOVE = 24 };

Sequence sequence_new(Lowering *lowering, Pos pos) {
    return (Sequence){lowering, .first_temporary = lowering->pipe->fields.len, .pos = pos};
}

static bool stmt_reads(const Stmt *stmt, const Expr *bits) {
    if (stmt->kind != STMT_CALL)
        return expr_reads(stmt->value, bits);
    AccessList accesses = {0};
    stmt_accesses(stmt, NULL, &accesses);
    FOR_EACH (Access, access, accesses)
        if (expr_overlaps(access.bits, bits))
            return true;
    return false;
}

static bool step_touches(const Step *step, const Expr *bits, bool counts_writes) {
    FOR_EACH (const Stmt *, op, step->ops)
        if (stmt_reads(op, bits) || (counts_writes && op->target && expr_overlaps(op->target, bits)))
            return true;
    FOR_EACH (Access, access, step->accesses)
        if ((counts_writes || access.kind != ACCESS_WRITE) && expr_overlaps(access.bits, bits))
            return true;
    return false;
}

// Whether the step writes something that the statement reads.
static bool step_defines(const Step *step, const Stmt *stmt) {
    FOR_EACH (const Stmt *, op, step->ops)
        if (op->target && stmt_reads(stmt, op->target))
            return true;
    FOR_EACH (Access, access, step->accesses)
        if (access.kind == ACCESS_WRITE && stmt_reads(stmt, access.bits))
            return true;
    return false;
}

// Whether the statement must stay in this step or below it: by an output or anti dependency, an extern or an
// exit.
static bool depends_on_order(const Step *step, const Stmt *stmt) {
    FOR_EACH (const Stmt *, op, step->ops)
        if (op->kind == STMT_CALL && (op->unit == stmt->unit || expr_reads_result(stmt->value, op->unit)))
            return true;
    return step->exits || (stmt->target && step_touches(step, stmt->target, true));
}

// What the read gives, in terms of the fields as they are before the step.
static Expr *substitute_step(Expr *read, void *context) {
    const Step *step = context;
    if (read->op != OP_FIELD)
        return simplify_node(read);
    FOR_EACH (const Stmt *, op, step->ops) {
        if (!op->target || !expr_overlaps(op->target, read))
            continue;
        Expr *value = op->value ? op->value : expr_number(op->target->width, 0);
        return read_after_write(read, op->target, value, substitute_step, context);
    }
    return read;
}

// The statement as it would stand before the step, or NULL if it cannot.
static Stmt *moved_above(const Step *step, Stmt *stmt) {
    if (!step_defines(step, stmt))
        return stmt;
    if (step->apply ||
        (stmt->kind == STMT_CALL && step_defines(step, &(Stmt){STMT_CALL, .unit = stmt->unit})))
        return NULL;
    Stmt *moved = CLONE(Stmt, stmt);
    stmt_rewrite_reads(moved, substitute_step, (void *)step);
    const Expr *grown = moved->value ? moved->value : moved->index;
    if (grown && expr_size(grown, LARGEST_SUBSTITUTION) == LARGEST_SUBSTITUTION)
        return NULL;
    return moved;
}

// A constant, a parameter, or what comes through the hash; NULL if it can be none of them.
static Expr *index_form(Expr *index) {
    if (index->op == OP_CONCAT && index->args.len == 2 && is_data_operand(index))
        index = index->args.at[1];
    if (index->op == OP_CONST || index->op == OP_PARAM)
        return index;
    return hash_can_take(index) ? through_hash_path(index) : NULL;
}

// The driver tests all of the parameter on which a conditional write depends, so that must have one bit.
static bool depends_on_part_of_parameter(const Sequence *sequence, const Expr *value) {
    if (value->op != OP_MUX || !sequence->first)
        return false;
    const Expr *condition = value->args.at[0];
    return condition->op == OP_PARAM && sequence->first->action->parameters.at[condition->index]->width > 1;
}

// The statement in the chip's form, or NULL if it is not one operation.
static Stmt *chip_form(const Sequence *sequence, const Stmt *stmt) {
    Stmt *form = CLONE(Stmt, stmt);
    if (stmt->kind == STMT_ASSIGN && is_alu_comparison(sequence->lowering->chip, stmt->target, stmt->value))
        return form;
    if (stmt->kind == STMT_ASSIGN) {
        form->value = one_step_form(stmt->target, stmt->value);
        if (!form->value || depends_on_part_of_parameter(sequence, form->value))
            return NULL;
        return form;
    }
    FOR_EACH (const Expr *, arg, stmt->args)
        if (!hash_can_take(arg))
            return NULL;
    if (!stmt->index)
        return form;
    form->index = index_form(stmt->index);
    return form->index ? form : NULL;
}

static const char *class_of_call(const Extern *unit) {
    switch (unit->spec->kind) {
    case EXTERN_RANDOM: return "random";
    case EXTERN_COUNTER: return "counter";
    case EXTERN_METER: return "meter";
    case EXTERN_LPF:
    case EXTERN_WRED: return "filter";
    default: return "register";
    }
}

// The class of operations, as the chip's itineraries name it.
static const char *itinerary_class(const Stmt *op) {
    if (op->kind == STMT_CALL)
        return class_of_call(op->unit);
    if (!op->value)
        return "move";
    if (comparison_in(op->value))
        return "arithmetic";
    switch (op_class(op->value->op)) {
    case OPCLASS_SHIFT: return "shift";
    case OPCLASS_LOGIC: return "logic";
    case OPCLASS_ARITHMETIC: return "arithmetic";
    default: return "move";
    }
}

static const char *unit_of(const Chip *chip, const Stmt *op) {
    const ChipItinerary *itinerary = chip_itinerary(chip, itinerary_class(op));
    return itinerary ? itinerary->unit : NULL;
}

static bool is_own_temporary(const Sequence *sequence, const Expr *target) {
    return target && target->field->id >= sequence->first_temporary && target->field->kind == FIELD_TEMPORARY;
}

// Most saves of parameters and results die once their readers have moved up, so the limits do not count them.
static bool is_save(const Sequence *sequence, const Stmt *op) {
    return is_own_temporary(sequence, op->target) &&
           (op->value->op == OP_PARAM || op->value->op == OP_RESULT);
}

// Whether the step keeps to the chip's units, the length limit and the pressure budget with the statement in
// it.
static bool is_within_limits(const Sequence *sequence, const Step *step, const Stmt *stmt) {
    const Chip *chip = sequence->lowering->chip;
    const CutLimits *limits = sequence->lowering->limits;
    const char *unit = unit_of(chip, stmt);
    const uint32_t capacity = unit ? chip_unit_count(chip, unit) : UINT32_MAX;
    if (!limits->max_length && !has_pressure_budget(limits) && step->ops.len < capacity)
        return true;
    StmtList clause = {0};
    uint32_t issues = 1;
    FOR_EACH (Stmt *, op, step->ops) {
        if (is_save(sequence, op))
            continue;
        PUSH(clause, op);
        issues += text_equal(unit, unit_of(chip, op));
    }
    // One operation must go somewhere, whatever the limits.
    if (!clause.len)
        return true;
    PUSH(clause, (Stmt *)stmt);
    if (issues > capacity || (limits->max_length && clause.len > limits->max_length))
        return false;
    return is_within_pressure_budget(limits, clause);
}

static bool hint_keeps_out(const Hint *hint, const FirstStep *first, const Stmt *stmt) {
    if (!text_equal(hint->table, first->table->name) ||
        (hint->action && !text_equal(hint->action, first->action->name)))
        return false;
    if (hint->kind == HINT_DETACH_EXTERN && stmt->kind == STMT_CALL) {
        const Extern *memory = stateful_memory(stmt->unit);
        return text_equal(hint->unit, stmt->unit->name) || (memory && text_equal(hint->unit, memory->name));
    }
    for (uint32_t i = 0; hint->kind == HINT_SPLIT_ACTION && stmt->target && i < hint->fields.len; i++)
        if (text_equal(hint->fields.at[i], stmt->target->field->name) ||
            text_equal(hint->fields.at[i], field_full_name(stmt->target->field)))
            return true;
    return false;
}

static bool is_direct_call(const Stmt *stmt) {
    return stmt->kind == STMT_CALL && stateful_memory(stmt->unit) &&
           stateful_memory(stmt->unit)->spec->is_direct;
}

static bool first_step_allows(const Sequence *sequence, const Stmt *form) {
    FOR_EACH (const Hint *, hint, sequence->lowering->limits->hints)
        if (hint_keeps_out(hint, sequence->first, form))
            return false;
    if (form->kind == STMT_CALL && CONTAINS(sequence->first->detached, stateful_memory(form->unit)))
        return false;
    return sequence->first->may_hash || !needs_hit_path(form);
}

static TableUsage *usage_of(Sequence *sequence, uint32_t step) {
    if (!step && sequence->first)
        return sequence->first->usage;
    return &sequence->steps.at[step].usage;
}

// Whether some of the operation's bits can be computed without the others.
static bool can_be_cut(const Stmt *op) {
    return op->kind == STMT_ASSIGN &&
           (op_class(op->value->op) == OPCLASS_MOVE || op_is_boolean(op->value->op));
}

// Whether the operation can go into the step with this index, which may be that of a new one.
static bool can_join(Sequence *sequence, uint32_t index, const Stmt *form) {
    const bool replays = sequence->lowering->limits->replays && form->target;
    if (replays && stmt_reads(form, form->target))
        return false;
    if (index == sequence->steps.len)
        return !is_direct_call(form);
    const Step *step = &sequence->steps.at[index];
    const bool is_first = !index && sequence->first;
    if (step->apply || is_direct_call(form))
        return !step->apply && is_first;
    FOR_EACH (const Stmt *, op, step->ops) {
        if (!op->target || !form->target)
            continue;
        if (expr_overlaps(op->target, form->target) && !bits_cover(form->target, op->target) &&
            !can_be_cut(op))
            return false;
        if (replays && (expr_reads(op->value, form->target) || expr_reads(form->value, op->target)))
            return false;
    }
    return (!is_first || first_step_allows(sequence, form)) && is_within_limits(sequence, step, form) &&
           usage_allows(sequence->lowering->chip, usage_of(sequence, index), form, step->ops);
}

static void keep_bits(StmtList *ops, const Stmt *op, uint32_t from, uint32_t to) {
    if (from < to)
        PUSH(*ops, stmt_assign(op->pos, expr_field_slice(op->target->field, from, to - from),
                               simple_slice(op->value, from - op->target->lo, to - from)));
}

// Takes the target's bits out of the step's other writes.
static void drop_overwritten(Step *step, const Expr *target) {
    for (uint32_t i = step->ops.len; i--;) {
        const Stmt *op = step->ops.at[i];
        if (!op->target || !expr_overlaps(op->target, target))
            continue;
        REMOVE_AT(step->ops, i);
        keep_bits(&step->ops, op, op->target->lo, target->lo);
        keep_bits(&step->ops, op, target->lo + target->width, op->target->lo + op->target->width);
    }
}

void sequence_force(Sequence *sequence, uint32_t step, Stmt *stmt) {
    if (step == sequence->steps.len)
        PUSH(sequence->steps, (Step){0});
    if (stmt->target)
        drop_overwritten(&sequence->steps.at[step], stmt->target);
    PUSH(sequence->steps.at[step].ops, stmt);
    usage_add(usage_of(sequence, step), stmt);
}

// What has grown this large will not shrink to one operation again.
static bool is_worth_moving(const Stmt *stmt) {
    return !stmt->value || expr_contains_op(stmt->value, OP_HASH) ||
           expr_size(stmt->value, LARGEST_MOVE) < LARGEST_MOVE;
}

// The chip's form of a statement after substitution. A move leaves its fields free to lie anywhere, so it
// does not become an operation that needs them aligned in a way that is unlikely.
static Stmt *moved_form(const Sequence *sequence, const Stmt *original, const Stmt *moved) {
    Stmt *form = chip_form(sequence, moved);
    const bool was_move = original->kind == STMT_ASSIGN && original->value->op == OP_FIELD;
    if (form && was_move && !form_suits_containers(form->target, form->value))
        return NULL;
    return form;
}

int32_t sequence_place(Sequence *sequence, Stmt *stmt) {
    int32_t best = -1;
    const Stmt *const original = stmt;
    Stmt *chosen = NULL, *form = chip_form(sequence, stmt);
    for (uint32_t index = sequence->steps.len;; index--) {
        if (form && can_join(sequence, index, form)) {
            best = (int32_t)index;
            chosen = stmt->kind == STMT_CALL ? form : stmt;
        }
        if (index == sequence->floor ||
            (index < sequence->steps.len && depends_on_order(&sequence->steps.at[index], stmt)))
            break;
        Stmt *moved = moved_above(&sequence->steps.at[index - 1], stmt);
        if (!moved || !is_worth_moving(moved))
            break;
        if (moved != stmt)
            form = moved_form(sequence, original, moved);
        stmt = moved;
    }
    if (chosen)
        sequence_force(sequence, (uint32_t)best, chosen);
    return best;
}

static void add_accesses(Stmt *apply, void *context) {
    Step *step = context;
    APPEND(step->accesses, table_accesses(apply->table));
    FOR_EACH (const Action *, action, apply->table->actions)
        step->exits |= action->exits;
}

void sequence_add_applies(Sequence *sequence, StmtList applies) {
    FOR_EACH (Stmt *, apply, applies) {
        Step step = {.apply = apply};
        // In an action, a statement may move past an apply to reach the first step. Elsewhere mau-alloc
        // reorders.
        if (sequence->first)
            stmts_visit((StmtList){&apply, 1, 1}, add_accesses, &step);
        PUSH(sequence->steps, step);
        if (!sequence->first)
            sequence->floor = sequence->steps.len;
    }
}

void sequence_exit(Sequence *sequence) {
    if (!sequence->steps.len || LAST(sequence->steps).apply)
        PUSH(sequence->steps, (Step){0});
    LAST(sequence->steps).exits = sequence->has_exited = true;
}

uint32_t sequence_ready_at(const Sequence *sequence, const Expr *expr) {
    const Stmt reader = {STMT_ASSIGN, .value = (Expr *)expr};
    for (uint32_t index = sequence->steps.len; index > sequence->floor; index--) {
        const Step *step = &sequence->steps.at[index - 1];
        if (!step_defines(step, &reader))
            continue;
        const bool is_copy =
            !step->apply && expr->op == OP_FIELD && !substitute_step((Expr *)expr, (void *)step)->args.len;
        return index - is_copy;
    }
    return sequence->floor;
}

typedef struct {
    const Sequence *sequence;
    bool *is_read; // by the ID of a temporary, from the sequence's first
} Readers;

static void note_read(const Expr *expr, void *context) {
    const Readers *readers = context;
    if (expr->op == OP_FIELD && is_own_temporary(readers->sequence, expr))
        readers->is_read[expr->field->id - readers->sequence->first_temporary] = true;
}

static void note_reads(AccessList accesses, Readers *readers) {
    FOR_EACH (Access, access, accesses)
        if (access.kind != ACCESS_WRITE)
            note_read(access.bits, readers);
}

static void note_apply_reads(Stmt *apply, void *readers) {
    note_reads(table_accesses(apply->table), readers);
}

// Drops the operations that have no effect, and gives the others the chip's forms. The later steps are
// finished already.
static void finish_step(Step *step, Readers *readers) {
    const Sequence *sequence = readers->sequence;
    StmtList kept = {0};
    AccessList accesses = {0};
    FOR_EACH (const Stmt *, op, step->ops) {
        const bool is_dead = is_own_temporary(sequence, op->target) &&
                             !readers->is_read[op->target->field->id - sequence->first_temporary];
        if (is_dead || (op->kind == STMT_ASSIGN && expr_equal(op->target, op->value)))
            continue;
        PUSH(kept, chip_form(sequence, op));
        if (op->kind == STMT_CALL)
            LAST(kept)->value = NULL;
        stmt_accesses(op, NULL, &accesses);
    }
    step->ops = kept;
    note_reads(accesses, readers);
}

static Stmt *apply_of_step(const Sequence *sequence, const Step *step) {
    const Lowering *lowering = sequence->lowering;
    const Pos pos = step->ops.len ? step->ops.at[0]->pos : sequence->pos;
    Stmt *apply = apply_of_clause(lowering->pipe, lowering->thread->gress, step->ops, pos);
    apply->table->actions.at[0]->exits = step->exits;
    apply->table->continues = sequence->first != NULL;
    if (lowering->stage)
        PUSH(apply->table->annotations, lowering->stage);
    return apply;
}

StmtList sequence_finish(Sequence *sequence) {
    const uint32_t temporaries = sequence->lowering->pipe->fields.len - sequence->first_temporary;
    Readers readers = {sequence, NEW_ARRAY(bool, temporaries)};
    for (uint32_t i = sequence->steps.len; i--;) {
        Step *step = &sequence->steps.at[i];
        if (!step->apply)
            finish_step(step, &readers);
        else if (temporaries)
            stmts_visit((StmtList){&step->apply, 1, 1}, note_apply_reads, &readers);
    }
    StmtList applies = {0};
    // The first step of an action stays in its table.
    for (uint32_t i = sequence->first != NULL; i < sequence->steps.len; i++) {
        const Step *step = &sequence->steps.at[i];
        if (step->apply)
            PUSH(applies, step->apply);
        else if (step->ops.len || step->exits)
            PUSH(applies, apply_of_step(sequence, step));
    }
    return applies;
}
