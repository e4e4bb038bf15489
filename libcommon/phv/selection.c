// The first step of instruction selection. It cuts a clause's assignments to one container into runs, within
// which each operand comes from one place at one rotation. Shifts by constants become moves here. It also
// finds which of the container's other bits the instruction must keep.
#include "selection.h"
#include "pipefit/expr.h"

Instruction *selection_fail(Selection *selection, const char *why) {
    selection->why = why;
    return NULL;
}

static Term field_term(const Selection *selection, const Expr *bits, uint32_t lo, Run *run) {
    const uint32_t bit = bits->lo + lo;
    const SliceList slices = layout_field(selection->layout, bits->field);
    FOR_EACH (const Slice *, slice, slices) {
        if (bit >= slice->lo + slice->width)
            continue;
        if (bit < slice->lo) {
            run->width = MIN(run->width, slice->lo - bit);
            break;
        }
        run->width = MIN(run->width, slice->lo + slice->width - bit);
        const uint32_t offset = slice->offset + bit - slice->lo;
        return (Term){TERM_CONTAINER, .container = slice->container, .zeros = slice->zeros,
                      .rotation = (offset - run->offset) % selection->width};
    }
    return (Term){.kind = TERM_UNPLACED};
}

// The operand's bits from `lo` up. Shortens the run to where they stop being neighbours.
static Term operand_term(const Selection *selection, Expr *operand, uint32_t lo, Run *run) {
    run->width = MIN(run->width, operand->width - lo);
    switch (operand->op) {
    case OP_FIELD: return field_term(selection, operand, lo, run);
    case OP_CONST:
        return (Term){TERM_CONSTANT, .value = (uint32_t)bits_low(bits_slice(operand->value, lo, run->width))
                                              << run->offset};
    case OP_CONCAT: {
        uint32_t i = operand->args.len - 1;
        for (; lo >= operand->args.at[i]->width; i--)
            lo -= operand->args.at[i]->width;
        return operand_term(selection, operand->args.at[i], lo, run);
    }
    default: return (Term){TERM_DATA, .data = operand, .data_lo = lo};
    }
}

static Term shifted_term(const Selection *selection, const Expr *shift, Run *run) {
    Expr *operand = shift->args.at[0];
    const uint32_t count = (uint32_t)MIN(bits_clamped(shift->args.at[1]->value), shift->width);
    if (shift->op == OP_SHL) {
        if (run->lo >= count)
            return operand_term(selection, operand, run->lo - count, run);
        run->width = MIN(run->width, count - run->lo);
    } else if (run->lo + count < shift->width) {
        return operand_term(selection, operand, run->lo + count, run);
    } else if (shift->is_signed) {
        run->is_sign = true;
        return operand_term(selection, operand, shift->width - 1, run);
    }
    return (Term){.kind = TERM_CONSTANT};
}

static Term funnel_term(const Selection *selection, const Expr *funnel, Run *run) {
    const uint32_t lo = run->lo + funnel->lo;
    if (lo < funnel->width)
        return operand_term(selection, funnel->args.at[1], lo, run);
    return operand_term(selection, funnel->args.at[0], lo - funnel->width, run);
}

static uint32_t truth_of(const Expr *value) {
    switch (value->op) {
    case OP_AND: return TRUTH_A & TRUTH_B;
    case OP_OR: return TRUTH_A | TRUTH_B;
    case OP_XOR: return TRUTH_A ^ TRUTH_B;
    case OP_LOGIC: return value->index;
    default: return 0;
    }
}

// The operands of a comparison are wider than its one bit of result, so they do not shorten the run.
static void fill_comparison(Selection *selection, const Expr *test, Run *run) {
    Run whole = {.width = test->args.at[0]->width};
    selection->arithmetic = run->stmt;
    run->a = operand_term(selection, test->args.at[0], 0, &whole);
    run->b = operand_term(selection, test->args.at[1], 0, &whole);
}

static void fill_run(Selection *selection, Expr *value, Run *run) {
    switch (value->op) {
    case OP_SHL:
    case OP_SHR: run->a = shifted_term(selection, value, run); break;
    case OP_FUNNEL: run->a = funnel_term(selection, value, run); break;
    case OP_MUX:
        run->condition = value->args.at[0];
        run->a = operand_term(selection, value->args.at[1], run->lo, run);
        break;
    case OP_NOT:
        run->truth = TRUTH_ALL ^ TRUTH_A;
        run->a = operand_term(selection, value->args.at[0], run->lo, run);
        break;
    case OP_ADD:
    case OP_SUB:
    case OP_SAT_ADD:
    case OP_SAT_SUB:
    case OP_MIN:
    case OP_MAX: selection->arithmetic = run->stmt; // fallthrough
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_LOGIC:
        run->truth = truth_of(value);
        run->a = operand_term(selection, value->args.at[0], run->lo, run);
        run->b = operand_term(selection, value->args.at[1], run->lo, run);
        break;
    default: run->a = operand_term(selection, value, run->lo, run);
    }
}

static bool add_runs(Selection *selection, const Stmt *stmt, const Slice *slice) {
    const Expr *target = stmt->target;
    const uint32_t end = MIN(slice->lo + slice->width, target->lo + target->width);
    for (uint32_t bit = MAX(slice->lo, target->lo); bit < end;) {
        Run run = {stmt,    slice->offset + bit - slice->lo, end - bit, bit - target->lo,
                   TRUTH_A, .b = {.kind = TERM_CONSTANT}};
        if (stmt->kind == STMT_INVALIDATE)
            selection->invalidation = stmt;
        else if (comparison_in(stmt->value))
            fill_comparison(selection, comparison_in(stmt->value), &run);
        else
            fill_run(selection, stmt->value, &run);
        if (selection->written & run_mask(&run)) {
            selection->why = "it writes two fields that share bits";
            return false;
        }
        selection->written |= run_mask(&run);
        selection->runs[selection->run_count++] = run;
        bit += run.width;
    }
    return true;
}

bool collect_runs(Selection *selection, StmtList clause) {
    uint32_t scratch = 0, zeros = 0;
    FOR_EACH (const Stmt *, stmt, clause) {
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_INVALIDATE)
            continue;
        const SliceList slices = layout_field(selection->layout, stmt->target->field);
        FOR_EACH (const Slice *, slice, slices) {
            if (slice->container != selection->target)
                continue;
            const uint32_t before = selection->run_count;
            if (!add_runs(selection, stmt, slice))
                return false;
            if (selection->run_count > before) {
                scratch |= slice->scratch;
                zeros |= slice->zeros;
            }
        }
    }
    selection->kept = layout_occupied(selection->layout, selection->target) & ~selection->written & ~scratch;
    selection->cleared = selection->kept & zeros;
    return true;
}
