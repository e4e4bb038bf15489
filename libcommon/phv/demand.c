// Cuts a clause's statements into runs of bits of one container. Shifts become moves here.
#include "demand.h"
#include "pipefit/expr.h"

Instruction *demand_refuse(Demand *demand, const char *why) {
    demand->why = why;
    return NULL;
}

static Term field_term(const Demand *demand, const Expr *bits, uint32_t lo, Run *run) {
    const uint32_t bit = bits->lo + lo;
    const SliceList slices = layout_field(demand->layout, bits->field);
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
                      .rotation = (offset - run->offset) % demand->width};
    }
    return (Term){.kind = TERM_UNPLACED};
}

// The operand's bits from `lo` up. Shortens the run to where they stop being neighbours.
static Term operand_term(const Demand *demand, Expr *operand, uint32_t lo, Run *run) {
    run->width = MIN(run->width, operand->width - lo);
    switch (operand->op) {
    case OP_FIELD: return field_term(demand, operand, lo, run);
    case OP_CONST:
        return (Term){TERM_CONSTANT, .value = (uint32_t)bits_low(bits_slice(operand->value, lo, run->width))
                                              << run->offset};
    case OP_CONCAT: {
        uint32_t i = operand->args.len - 1;
        for (; lo >= operand->args.at[i]->width; i--)
            lo -= operand->args.at[i]->width;
        return operand_term(demand, operand->args.at[i], lo, run);
    }
    default: return (Term){TERM_DATA, .data = operand, .data_lo = lo};
    }
}

static Term shifted_term(const Demand *demand, const Expr *shift, Run *run) {
    Expr *operand = shift->args.at[0];
    const uint32_t count = (uint32_t)MIN(bits_clamped(shift->args.at[1]->value), shift->width);
    if (shift->op == OP_SHL) {
        if (run->lo >= count)
            return operand_term(demand, operand, run->lo - count, run);
        run->width = MIN(run->width, count - run->lo);
    } else if (run->lo + count < shift->width) {
        return operand_term(demand, operand, run->lo + count, run);
    } else if (shift->is_signed) {
        run->is_sign = true;
        return operand_term(demand, operand, shift->width - 1, run);
    }
    return (Term){.kind = TERM_CONSTANT};
}

static Term funnel_term(const Demand *demand, const Expr *funnel, Run *run) {
    const uint32_t lo = run->lo + funnel->lo;
    return lo < funnel->width ? operand_term(demand, funnel->args.at[1], lo, run)
                              : operand_term(demand, funnel->args.at[0], lo - funnel->width, run);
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

// Its operands are wider than its one bit.
static void fill_comparison(Demand *demand, const Expr *test, Run *run) {
    Run whole = {.width = test->args.at[0]->width};
    demand->arithmetic = run->stmt;
    run->a = operand_term(demand, test->args.at[0], 0, &whole);
    run->b = operand_term(demand, test->args.at[1], 0, &whole);
}

static void fill_run(Demand *demand, Expr *value, Run *run) {
    switch (value->op) {
    case OP_SHL:
    case OP_SHR: run->a = shifted_term(demand, value, run); break;
    case OP_FUNNEL: run->a = funnel_term(demand, value, run); break;
    case OP_MUX:
        run->condition = value->args.at[0];
        run->a = operand_term(demand, value->args.at[1], run->lo, run);
        break;
    case OP_NOT:
        run->truth = TRUTH_ALL ^ TRUTH_A;
        run->a = operand_term(demand, value->args.at[0], run->lo, run);
        break;
    case OP_ADD:
    case OP_SUB:
    case OP_SAT_ADD:
    case OP_SAT_SUB:
    case OP_MIN:
    case OP_MAX: demand->arithmetic = run->stmt; // fallthrough
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_LOGIC:
        run->truth = truth_of(value);
        run->a = operand_term(demand, value->args.at[0], run->lo, run);
        run->b = operand_term(demand, value->args.at[1], run->lo, run);
        break;
    default: run->a = operand_term(demand, value, run->lo, run);
    }
}

static bool add_runs(Demand *demand, const Stmt *stmt, const Slice *slice) {
    const Expr *target = stmt->target;
    const uint32_t end = MIN(slice->lo + slice->width, target->lo + target->width);
    for (uint32_t bit = MAX(slice->lo, target->lo); bit < end;) {
        Run run = {stmt,    slice->offset + bit - slice->lo, end - bit, bit - target->lo,
                   TRUTH_A, .b = {.kind = TERM_CONSTANT}};
        if (stmt->kind == STMT_INVALIDATE)
            demand->invalidation = stmt;
        else if (comparison_in(stmt->value))
            fill_comparison(demand, comparison_in(stmt->value), &run);
        else
            fill_run(demand, stmt->value, &run);
        if (demand->written & run_mask(&run)) {
            demand->why = "it writes two fields that share bits";
            return false;
        }
        demand->written |= run_mask(&run);
        demand->runs[demand->run_count++] = run;
        bit += run.width;
    }
    return true;
}

bool demand_collect(Demand *demand, StmtList clause) {
    uint32_t scratch = 0, zeros = 0;
    FOR_EACH (const Stmt *, stmt, clause) {
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_INVALIDATE)
            continue;
        const SliceList slices = layout_field(demand->layout, stmt->target->field);
        FOR_EACH (const Slice *, slice, slices) {
            if (slice->container != demand->target)
                continue;
            const uint32_t before = demand->run_count;
            if (!add_runs(demand, stmt, slice))
                return false;
            if (demand->run_count > before) {
                scratch |= slice->scratch;
                zeros |= slice->zeros;
            }
        }
    }
    demand->kept = layout_occupied(demand->layout, demand->target) & ~demand->written & ~scratch;
    demand->cleared = demand->kept & zeros;
    return true;
}
