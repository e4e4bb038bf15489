// Rewrites each call to an extern that has memory into the chip's form. Its inputs are written before it, its
// results become those of the output ALUs, and the fix-ups that compute the source's results follow it.
#include "calls.h"

#include "pipefit/clause.h"
#include "pipefit/hash.h"

// What a meter or a WRED gives.
enum { MARKER_RESULT_BITS = 8 };

bool is_memory_call(const Stmt *stmt) {
    return stmt->kind == STMT_CALL && stateful_memory(stmt->unit);
}

Expr *temporary(const Converter *converter, const Extern *unit, uint32_t width) {
    return expr_field(
        pipe_add_field(converter->pipe, unit->gress, FIELD_TEMPORARY, "$stateful", width, unit->pos));
}

static void pass_arguments(const Converter *converter, Stmt *call, StmtList *out) {
    const Extern *unit = call->unit;
    if (!call->args.len)
        return;
    Expr *argument = call->args.at[0];
    call->args = (ExprList){0};
    if (stateful_is_counted(call))
        return;
    if (unit->spec->kind == EXTERN_METER) {
        Expr *color = expr_resize(argument, PRECOLOR_BITS, false);
        if (!hash_can_take(color)) {
            PUSH(*out, stmt_assign(call->pos, temporary(converter, unit, PRECOLOR_BITS), color));
            color = LAST(*out)->target;
        }
        PUSH(call->args, through_hash_path(color));
    } else if (unit->inputs.len && unit->inputs.at[0]->op == OP_FIELD &&
               !expr_equal(unit->inputs.at[0], without_zeros(argument))) {
        PUSH(*out, stmt_assign(call->pos, unit->inputs.at[0], expr_resize(argument, FILTER_BITS, false)));
    }
}

typedef struct {
    const Field *field;
    uint32_t end;
} Extent;

static void extend(const Expr *expr, void *context) {
    Extent *extent = context;
    if (expr->op == OP_FIELD && expr->field == extent->field)
        extent->end = MAX(extent->end, expr->lo + expr->width);
}

// The ALU's result fills the target from the bottom, and the rest is zero. This gives the part that it fills.
static Expr *low_part(const Stmt *call, Expr *target, uint32_t width, StmtList *after) {
    if (target->width > width)
        PUSH(*after, stmt_assign(call->pos, expr_slice(target, width, target->width - width),
                                 expr_number(target->width - width, 0)));
    return expr_slice(target, 0, MIN(width, target->width));
}

// Computes the target from a new temporary, which takes its place as the result.
static Expr *add_fixup(const Converter *converter, const Stmt *call, Expr *target, Expr *value,
                       StmtList *after) {
    Field *raw_output = converter->usages[call->unit->id].raw_output;
    Extent extent = {raw_output, 1};
    expr_visit(value, extend, &extent);
    Values values = {0};
    Expr *result = temporary(converter, call->unit, extent.end);
    values_set(&values, expr_field_slice(raw_output, 0, extent.end), result);
    PUSH(*after,
         stmt_assign(call->pos, target, expr_resize(values_apply(&values, value), target->width, false)));
    return result;
}

// A result that another's fix-up reads is written only after all the fix-ups.
static void delay_results(const Converter *converter, Stmt *call, const Selected *selected, StmtList *last) {
    FOR_EACH (Expr *, target, call->results) {
        bool is_read = false;
        FOR_EACH (const Expr *, value, selected->fixups)
            is_read |= value && selected->fixups.len > 1 && expr_reads(value, target);
        if (!is_read)
            continue;
        Expr *held = temporary(converter, call->unit, target->width);
        call->results.at[target_index] = held;
        PUSH(*last, stmt_assign(call->pos, target, held));
    }
}

// The results become those of the output ALUs, in their order.
static void take_outputs(const Converter *converter, Stmt *call, const Selected *selected, StmtList *after) {
    StmtList last = {0};
    delay_results(converter, call, selected, &last);
    ExprList results = {0};
    FOR_EACH (Destination, place, selected->effect->destinations) {
        if (place.result >= call->results.len)
            continue;
        Expr *whole = call->results.at[place.result];
        if (place.lo >= whole->width)
            continue;
        const uint32_t rest = whole->width - place.lo, number = selected->output_alus.at[place_index];
        const uint32_t width = place.is_last ? rest : MIN(rest, STATEFUL_ALU_BITS);
        Expr *target = expr_slice(whole, place.lo, width);
        Expr *value = selected->fixups.at[place_index];
        if (number == NO_OUTPUT_ALU) {
            PUSH(*after, stmt_assign(call->pos, target, expr_number(target->width, 0)));
            continue;
        }
        while (results.len <= number)
            PUSH(results, NULL);
        if (value)
            results.at[number] = add_fixup(converter, call, target, value, after);
        else
            results.at[number] = low_part(call, target, STATEFUL_ALU_BITS, after);
    }
    FOR_EACH (Expr *, result, results)
        if (!result)
            results.at[result_index] = temporary(converter, call->unit, 1);
    call->results = results;
    APPEND(*after, last);
}

static void take_results(const Converter *converter, Stmt *call, StmtList *after) {
    const Selected *selected = converter->usages[call->unit->id].selected;
    const ExternKind kind = call->unit->spec->kind;
    const uint32_t width =
        kind == EXTERN_METER || kind == EXTERN_WRED ? MARKER_RESULT_BITS : STATEFUL_ALU_BITS;
    if (selected)
        take_outputs(converter, call, selected, after);
    else if (call->results.len)
        call->results.at[0] = low_part(call, call->results.at[0], width, after);
}

StmtList convert_calls(StmtList stmts, void *context) {
    const Converter *converter = context;
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        if (!is_memory_call(stmt)) {
            PUSH(out, stmt);
            continue;
        }
        const Extern *memory = stateful_memory(stmt->unit);
        Stmt *call = stmts_clone(stmts_of(stmt)).at[0];
        if (call->index && memory->spec->kind != EXTERN_ACTION_SELECTOR)
            call->index = expr_slice(call->index, 0, MIN(call->index->width, stateful_index_bits(memory)));
        APPEND(out, stmts_clone(converter->usages[call->unit->id].before));
        pass_arguments(converter, call, &out);
        PUSH(out, call);
        take_results(converter, call, &out);
    }
    return out;
}
