// Evaluates expressions by walking their trees, and assigns to fields. The operators that depend on the
// packet or on state are here, and the pure ones are left to expr_apply.
#include "pipefit/hash.h"
#include "program.h"

// NULL if the element is out of bounds.
static const Field *element_field(Pass *pass, const Expr *element) {
    const uint64_t number = evaluate_number(pass, element->args.at[0]);
    if (number >= element->stack->elements.len) {
        pass->has_stopped |= pass->is_parsing;
        return NULL;
    }
    return element_member(element, element->stack->elements.at[number]);
}

static Bits read_element(Pass *pass, const Expr *element) {
    const Field *field = element_field(pass, element);
    return field ? phv_read(pass->phv, field, element->lo, element->width) : bits_of(element->width, 0);
}

static Bits slice_of_item(BitsList values, const Expr *expr) {
    const Bits item = expr->index < values.len ? values.at[expr->index] : (Bits){0};
    return bits_slice(item, expr->lo, expr->width);
}

static BitsList results_of(const Activation *activation, const Extern *unit) {
    for (uint32_t i = 0; activation && i < activation->calls.len; i++)
        if (activation->calls.at[i].unit == unit)
            return activation->calls.at[i].values;
    return (BitsList){0};
}

static Expr *zero_if_absent(Expr *expr, void *context) {
    const Pass *pass = context;
    const Header *header = expr->op == OP_FIELD ? expr->field->header : NULL;
    const bool is_gated = header && (!pass->thread->deparser || header->gates_sums);
    // A field that was written while its header was invalid is undefined, so it keeps its junk.
    const bool is_junk = is_gated && pass->device->options.junk && phv_is_set(pass->phv, expr->field);
    if (is_gated && !is_junk && bits_is_zero(phv_field(pass->phv, header->valid)))
        return expr_number(expr->width, 0);
    return expr;
}

// The fields of an invalid header add nothing to a checksum. From `pipe` on, the compiled code must ensure
// that itself, except for a header with `gates_sums`, whose fields the deparser leaves out.
static ExprList summed_data(Pass *pass, const Expr *update) {
    return expr_rewrite((Expr *)update, zero_if_absent, pass)->args;
}

static Bits evaluate_call(Pass *pass, const Expr *call) {
    if (call->method == METHOD_UPDATE) {
        Checksum checksum = {0};
        checksum_add(&checksum, evaluate_joined(pass, summed_data(pass, call)));
        return bits_of(call->width, checksum_complement(&checksum, call->index));
    }
    const ExternKind kind = call->unit->spec->kind;
    if (kind == EXTERN_CHECKSUM || kind == EXTERN_PARSER_COUNTER)
        return evaluate_parser_unit(pass, call);
    return evaluate_in_register_action(pass, call);
}

// P4 leaves the result undefined if the divisor is zero.
static Bits evaluate_division(Pass *pass, const Expr *division) {
    const BitsList args = evaluate_all(pass, division->args);
    if (bits_is_zero(args.at[1]))
        return bits_of(division->width, junk_number(pass->device, division->op));
    return expr_apply(division, args.at);
}

static Bits read_parameter(const Pass *pass, const Expr *parameter) {
    const BitsList args = pass->activation ? pass->activation->args : (BitsList){0};
    return slice_of_item(args, parameter);
}

// Only the chosen arm is evaluated, since a lookahead in the other must not cause a parser error.
static Bits evaluate_mux(Pass *pass, const Expr *mux) {
    const uint32_t arm = evaluate_number(pass, mux->args.at[0]) ? 1 : 2;
    return evaluate(pass, mux->args.at[arm]);
}

Bits evaluate(Pass *pass, const Expr *expr) {
    switch (expr->op) {
    case OP_FIELD: return phv_read(pass->phv, expr->field, expr->lo, expr->width);
    case OP_PARAM: return read_parameter(pass, expr);
    case OP_RESULT: return slice_of_item(results_of(pass->activation, expr->unit), expr);
    case OP_HASH: return hash_value(expr, evaluate_all(pass, expr->args).at);
    case OP_CALL: return evaluate_call(pass, expr);
    case OP_IS_SET: return bits_of(1, phv_is_set(pass->phv, expr->args.at[0]->field));
    case OP_LOOKAHEAD: return parser_look_ahead(pass, expr);
    case OP_ELEMENT: return read_element(pass, expr);
    case OP_SIZE:
        return bits_of(expr->width, header_size(expr->field->header) +
                                        junk_padding(pass->device, expr->field->header->type));
    case OP_ANY: return bits_of(expr->width, 0);
    case OP_DIV:
    case OP_MOD: return evaluate_division(pass, expr);
    case OP_MUX: return evaluate_mux(pass, expr);
    default: return expr_apply(expr, evaluate_all(pass, expr->args).at);
    }
}

BitsList evaluate_all(Pass *pass, ExprList exprs) {
    BitsList values = {NEW_ARRAY(Bits, exprs.len), exprs.len, exprs.len};
    FOR_EACH (const Expr *, expr, exprs)
        values.at[expr_index] = evaluate(pass, expr);
    return values;
}

Bits evaluate_joined(Pass *pass, ExprList exprs) {
    Bits whole = {0};
    FOR_EACH (const Expr *, expr, exprs)
        whole = bits_concat(whole, evaluate(pass, expr));
    return whole;
}

uint64_t evaluate_number(Pass *pass, const Expr *expr) {
    return bits_clamped(evaluate(pass, expr));
}

void assign(Pass *pass, const Expr *target, Bits value) {
    const Field *field = target->op == OP_ELEMENT ? element_field(pass, target) : target->field;
    if (field)
        phv_write(pass->phv, field, target->lo, bits_resize(value, target->width, false));
}
