// The values of expressions, and writes to their targets.
#include "parser.h"
#include "world.h"

// The fields of an absent header are undefined until they are written. A checksum counts them as zero until
// then, and afterwards as undefined.
static Vector zero_if_absent(Lit is_valid, Vector value) {
    Vector summed = vector_if(is_valid, value);
    if (value.undefined) {
        const Vector undefined = {value.width, value.undefined, NULL};
        summed.undefined = vector_mux(is_valid, undefined, vector_not(undefined)).bits;
    }
    return summed;
}

static Vector read_field(Run *run, const Expr *bits) {
    const Field *field = bits->field;
    const Header *header = field->header;
    const Vector value = field_read(run, field, bits->lo, bits->width);
    if (!header)
        note_need(run, field, LIT_TRUE);
    if (!run->gates_fields || !header || (run->thread->deparser && !header->gates_sums))
        return match_read(run, bits, value);
    const Lit outer = run->guard, is_valid = field_whole(run, header->valid).bits[0];
    run->guard = lit_and(outer, is_valid);
    const Vector matched = match_read(run, bits, value);
    run->guard = outer;
    return zero_if_absent(is_valid, matched);
}

static const Field *element_field(const Expr *element, const Header *header) {
    return element->index < header->fields.len ? header->fields.at[element->index] : header->valid;
}

// For each element of the stack, when it is the one that is meant.
static LitList element_choices(Run *run, const Expr *element) {
    const Vector number = evaluate_operand(run, element->args.at[0]);
    LitList choices = {0};
    for (uint32_t i = 0; i < element->stack->elements.len; i++)
        PUSH(choices, vector_equals_number(number, i));
    if (run->walker)
        parser_stop_if(run, lit_not(lit_any(choices)));
    return choices;
}

static Vector read_element(Run *run, const Expr *element) {
    Vector value = vector_number(element->width, 0);
    const LitList choices = element_choices(run, element);
    FOR_EACH (Lit, is_meant, choices) {
        Field *field = (Field *)element_field(element, element->stack->elements.at[is_meant_index]);
        if (is_meant != LIT_FALSE)
            value = vector_mux(is_meant,
                               read_field(run, expr_field_slice(field, element->lo, element->width)), value);
    }
    return value;
}

static Vector slice_of_item(VectorList values, const Expr *expr) {
    return vector_slice(expr->index < values.len ? values.at[expr->index] : (Vector){0}, expr->lo,
                        expr->width);
}

static VectorList results_of(const Frame *frame, const Extern *unit) {
    for (uint32_t i = 0; frame && i < frame->calls.len; i++)
        if (frame->calls.at[i].unit == unit)
            return frame->calls.at[i].values;
    return (VectorList){0};
}

static Vector updated_checksum(Run *run, const Expr *update) {
    run->gates_fields = true;
    VectorList parts = {0};
    FOR_EACH (const Expr *, arg, update->args)
        PUSH(parts, evaluate_operand(run, arg));
    const Vector data = vector_join(parts);
    run->gates_fields = false;
    SumTerms terms = {0};
    terms_add(&terms, LIT_TRUE, data, 0);
    const Lit is_undefined = vector_is_undefined(data);
    const Vector sum = match_sum(run, terms, run->guard, is_undefined);
    return vector_undefine(vector_slice(checksum_of_sum(sum, update->index), 0, update->width), is_undefined);
}

static Vector evaluate_call(Run *run, const Expr *call) {
    if (call->method == METHOD_UPDATE)
        return updated_checksum(run, call);
    const ExternKind kind = call->unit->spec->kind;
    if (kind == EXTERN_CHECKSUM || kind == EXTERN_PARSER_COUNTER)
        return evaluate_parser_method(run, call);
    return evaluate_register_method(run, call);
}

static Vector evaluate_under(Run *run, Lit condition, const Expr *expr) {
    const Lit outer = run->guard;
    run->guard = lit_and(outer, condition);
    const Vector value =
        run->guard == LIT_FALSE ? vector_number(expr->width, 0) : evaluate_symbolic(run, expr);
    run->guard = outer;
    return value;
}

// P4 leaves the result undefined if the divisor is zero.
static Vector evaluate_division(const Run *run, const Expr *division, const Vector *args) {
    const Vector general = vector_apply(division, args);
    Vector result = with_small_division(args[0], args[1], division->op == OP_MOD, general);
    result.undefined = general.undefined;
    return run->is_source ? vector_undefine(result, vector_is_zero(args[1])) : result;
}

// The least or the greatest value that its undefined bits allow.
static Vector bound_of(Vector value, bool is_greatest, bool is_signed) {
    Lit *bits = NEW_ARRAY(Lit, value.width);
    for (uint32_t i = 0; i < value.width; i++) {
        const bool is_sign = is_signed && i + 1 == value.width;
        bits[i] = lit_mux(vector_undefined_at(value, i), is_greatest != is_sign, value.bits[i]);
    }
    return (Vector){value.width, bits, NULL};
}

// A test may rely on a comparison that comes out the same whatever its undefined bits are.
static Vector compared_for_test(const Expr *less, const Vector *args, Vector result) {
    const bool is_signed = less->is_signed;
    const Lit may_hold =
        vector_less(bound_of(args[0], false, is_signed), bound_of(args[1], true, is_signed), is_signed);
    const Lit must_hold =
        vector_less(bound_of(args[0], true, is_signed), bound_of(args[1], false, is_signed), is_signed);
    result.undefined = NULL;
    return vector_undefine(result, lit_and(may_hold, lit_not(must_hold)));
}

static Vector evaluate_operator(Run *run, const Expr *expr) {
    Vector *args = NEW_ARRAY(Vector, expr->args.len);
    if (expr->op == OP_MUX && run->walker) {
        // Only the chosen arm may stop a parser.
        args[0] = evaluate_operand(run, expr->args.at[0]);
        args[1] = evaluate_under(run, args[0].bits[0], expr->args.at[1]);
        args[2] = evaluate_under(run, lit_not(args[0].bits[0]), expr->args.at[2]);
        return vector_apply(expr, args);
    }
    const bool computes = op_class(expr->op) != OPCLASS_MOVE;
    FOR_EACH (const Expr *, arg, expr->args)
        args[arg_index] = computes ? evaluate_operand(run, arg) : evaluate_symbolic(run, arg);
    if (expr->op == OP_HASH)
        return vector_hash(expr, match_hash_input(run, expr, (VectorList){args, expr->args.len, 0}));
    const bool divides = expr->op == OP_DIV || expr->op == OP_MOD;
    const Vector result = divides ? evaluate_division(run, expr, args) : vector_apply(expr, args);
    if (run->register_call)
        note_register_operator(run, expr, args, result);
    if (expr->op == OP_LESS && result.undefined && !run->world->translation)
        return compared_for_test(expr, args, result);
    return result;
}

Vector evaluate_symbolic(Run *run, const Expr *expr) {
    switch (expr->op) {
    case OP_FIELD: return read_field(run, expr);
    case OP_PARAM: return slice_of_item(run->frame ? run->frame->args : (VectorList){0}, expr);
    case OP_RESULT: return slice_of_item(results_of(run->frame, expr->unit), expr);
    case OP_CALL: return evaluate_call(run, expr);
    case OP_IS_SET: return vector_repeat(1, field_is_set(run, expr->args.at[0]->field));
    case OP_LOOKAHEAD: return parser_peek(run, expr->lo, expr->width);
    case OP_ELEMENT: return read_element(run, expr);
    case OP_SIZE:
        return vector_number(expr->width, round_up(header_layout(run, expr->field->header).width, BYTE_BITS));
    case OP_ANY: return vector_undefine(vector_number(expr->width, 0), run->is_source && !run->gates_fields);
    default: return evaluate_operator(run, expr);
    }
}

Vector evaluate_operand(Run *run, const Expr *expr) {
    const bool outer = run->computes;
    run->computes = true;
    const Vector value = evaluate_symbolic(run, expr);
    run->computes = outer;
    return value;
}

Lit evaluate_condition(Run *run, const Expr *condition) {
    const Vector value = evaluate_operand(run, condition);
    note_test_of(run, value);
    return lit_not(vector_is_zero(value));
}

VectorList evaluate_each(Run *run, ExprList exprs) {
    VectorList values = {0};
    FOR_EACH (const Expr *, expr, exprs)
        PUSH(values, evaluate_symbolic(run, expr));
    return values;
}

static void write_field(Run *run, const Field *field, uint32_t lo, Vector value) {
    field_write(run, field, lo, value);
    if (field->header && field == field->header->valid && run->device->module->level == LEVEL_MIDEND)
        header_forget(run, field->header, lit_not(value.bits[0]));
}

void assign_symbolic(Run *run, const Expr *target, Vector value) {
    value = vector_slice(value, 0, target->width);
    if (target->op != OP_ELEMENT) {
        write_field(run, target->field, target->lo, value);
        return;
    }
    const Lit outer = run->guard;
    const LitList choices = element_choices(run, target);
    FOR_EACH (Lit, is_meant, choices) {
        run->guard = lit_and(outer, is_meant);
        if (run->guard != LIT_FALSE)
            write_field(run, element_field(target, target->stack->elements.at[is_meant_index]), target->lo,
                        value);
    }
    run->guard = outer;
}
