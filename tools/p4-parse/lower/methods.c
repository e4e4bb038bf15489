// The methods of the architecture's externs.
#include "lower.h"
#include "pipefit/hash.h"
#include "pipefit/stateful.h"

typedef const Value *MethodLowering(const ExternCall *call, Method method);

const Value *argument_named(const ExternCall *call, const char *name) {
    FOR_EACH (const Decl *, parameter, call->syntax->decl->parameters)
        if (name_is(parameter->name, name))
            return call->arguments.at[parameter_index];
    return NULL;
}

static Expr *scalar_bits(const ExternCall *call, const Value *value, const char *what) {
    value = value_as(value, type_bits(P4_INDEX_BITS, false));
    if (!type_is_scalar(value->type))
        refuse(call->pos, "%s must be one number, not %s", what, type_text(value->type));
    return value->bits->width ? value->bits : expr_number(1, 0);
}

static void warn_if_out_of_bounds(const Stmt *call) {
    const Extern *memory = stateful_memory(call->unit);
    if (memory && memory->spec->size && call->index && call->index->op == OP_CONST &&
        bits_clamped(call->index->value) >= memory->spec->size)
        diag_warning(call->pos, "overflow", "this index is beyond '%s', whose last entry is %u", memory->name,
                     memory->spec->size - 1);
}

Stmt *emit_call(const ExternCall *call, Extern *unit, Method method) {
    const Value *index = argument_named(call, "index"),
                *adjustment = argument_named(call, "adjust_byte_count");
    Stmt *stmt = MAKE(Stmt, .kind = STMT_CALL, .pos = call->pos, .unit = unit, .method = method);
    if (index)
        stmt->index = scalar_bits(call, index, "an index");
    if (adjustment && expr_contains_op(adjustment->bits, OP_SIZE))
        stmt->value = adjustment->bits;
    else if (adjustment)
        stmt->count = (uint32_t)bits_low(constant_bits(adjustment->bits, call->pos, "adjust_byte_count"));
    warn_if_out_of_bounds(stmt);
    emit(stmt);
    return stmt;
}

const Value *result_place(const ExternCall *call) {
    const ExprList bits = call->destination ? value_bits(call->destination) : (ExprList){0};
    bool is_writable = bits.len > 0;
    FOR_EACH (const Expr *, part, bits)
        is_writable &= part->op == OP_FIELD || part->op == OP_ELEMENT;
    if (is_writable)
        return call->destination;
    return new_temporaries(call->result);
}

static uint32_t result_width(const ExternCall *call) {
    if (!type_is_scalar(call->result) || !scalar_width(call->result))
        refuse(call->pos, "'%s' can give only bits, not %s", call->name, type_text(call->result));
    return scalar_width(call->result);
}

static bool takes_any_data(const Extern *unit) {
    const ExternKind kind = unit->spec->kind;
    return kind == EXTERN_HASH || kind == EXTERN_CHECKSUM || extern_kind_takes_field_list(kind);
}

static ExprList data_arguments(const ExternCall *call) {
    static const char *const NOT_DATA[] = {"index", "adjust_byte_count", "session_id", "zeros_as_ones"};
    ExprList data = {0};
    FOR_EACH (const Decl *, parameter, call->syntax->decl->parameters) {
        const Value *argument = call->arguments.at[parameter_index];
        for (size_t i = 0; i < COUNT_OF(NOT_DATA); i++)
            if (name_is(parameter->name, NOT_DATA[i]))
                argument = NULL;
        if (!argument || parameter->direction == PASS_OUT)
            continue;
        const ExprList bits = value_data(argument);
        if (!bits.len && !takes_any_data(call->object->unit))
            refuse(call->pos, "the argument '%s' of '%s' has no bits", parameter->name->text, call->name);
        APPEND(data, bits);
    }
    return data;
}

static const Value *as_statement(const ExternCall *call, Method method) {
    Stmt *stmt = emit_call(call, call->object->unit, method);
    stmt->args = data_arguments(call);
    if (call->result->kind == P4_VOID || !call->is_result_used)
        return NULL;
    result_width(call);
    const Value *result = result_place(call);
    PUSH(stmt->results, result->bits);
    return result;
}

static const Value *as_expression(const ExternCall *call, Method method) {
    const Value *zeros_as_ones = argument_named(call, "zeros_as_ones");
    Expr *result = MAKE(Expr, .op = OP_CALL, .width = result_width(call), .unit = call->object->unit,
                        .method = method, .args = data_arguments(call));
    if (zeros_as_ones)
        result->index = small_constant(zeros_as_ones, call->pos, "zeros_as_ones");
    return value_scalar(call->result, result);
}

static const Value *deposit(const ExternCall *call, Method method) {
    const Value *residual = argument_named(call, "residual");
    if (!residual || !type_is_scalar(residual->type) || residual->bits->width != 16)
        refuse(call->pos, "the residual of a checksum needs a field of 16 bits");
    Stmt *stmt = emit_call(call, call->object->unit, method);
    PUSH(stmt->results, residual->bits);
    return NULL;
}

static const Value *emit_data(const ExternCall *call, Method method) {
    const Value *session = argument_named(call, "session_id"),
                *data = call->arguments.len ? LAST(call->arguments) : NULL;
    Stmt *stmt = emit_call(call, call->object->unit, method);
    if (session)
        stmt->index = scalar_bits(call, session, "a session");
    stmt->args = data_arguments(call);
    if (data && data != session)
        stmt->type = lower_type(data->type);
    return NULL;
}

static const Value *hash(const ExternCall *call, Method method) {
    (void)method;
    Extern *unit = call->object->unit;
    const ExprList data = data_arguments(call);
    if (!data.len)
        refuse(call->pos, "this hash is given no bits");
    if (unit->api)
        unit->api->inputs = hash_inputs(call->syntax->items.at[0]->value, call->arguments.at[0]);
    return value_scalar(call->result, hash_of(unit, data, result_width(call)));
}

static const struct {
    ExternKind kind;
    const char *name;
    Method method;
    MethodLowering *lower;
    uint32_t places;
} METHODS[] = {
    {EXTERN_HASH, "get", METHOD_NONE, hash, WITHIN_CONTROL | WITHIN_REGISTER_ACTION},
    {EXTERN_RANDOM, "get", METHOD_DRAW, as_statement, WITHIN_CONTROL},
    {EXTERN_COUNTER, "count", METHOD_COUNT, as_statement, WITHIN_CONTROL},
    {EXTERN_METER, "execute", METHOD_EXECUTE, as_statement, WITHIN_CONTROL},
    {EXTERN_LPF, "execute", METHOD_EXECUTE, as_statement, WITHIN_CONTROL},
    {EXTERN_WRED, "execute", METHOD_EXECUTE, as_statement, WITHIN_CONTROL},
    {EXTERN_REGISTER, "read", METHOD_READ, access_register, WITHIN_CONTROL},
    {EXTERN_REGISTER, "write", METHOD_SET, access_register, WITHIN_CONTROL},
    {EXTERN_REGISTER, "clear", METHOD_CLEAR, as_statement, WITHIN_CONTROL},
    {EXTERN_REGISTER_ACTION, "execute", METHOD_EXECUTE, run_register_action, WITHIN_CONTROL},
    {EXTERN_REGISTER_ACTION, "execute_log", METHOD_EXECUTE_LOG, run_register_action, WITHIN_CONTROL},
    {EXTERN_REGISTER_ACTION, "enqueue", METHOD_ENQUEUE, run_register_action, WITHIN_CONTROL},
    {EXTERN_REGISTER_ACTION, "dequeue", METHOD_DEQUEUE, run_register_action, WITHIN_CONTROL},
    {EXTERN_REGISTER_ACTION, "push", METHOD_PUSH, run_register_action, WITHIN_CONTROL},
    {EXTERN_REGISTER_ACTION, "pop", METHOD_POP, run_register_action, WITHIN_CONTROL},
    {EXTERN_REGISTER_ACTION, "sweep", METHOD_SWEEP, as_statement, WITHIN_CONTROL},
    {EXTERN_REGISTER_ACTION, "predicate", METHOD_PREDICATE, as_expression, WITHIN_REGISTER_ACTION},
    {EXTERN_REGISTER_ACTION, "address", METHOD_ADDRESS, as_expression, WITHIN_REGISTER_ACTION},
    {EXTERN_REGISTER_ACTION, "min8", METHOD_MIN, find_extreme, WITHIN_REGISTER_ACTION},
    {EXTERN_REGISTER_ACTION, "min16", METHOD_MIN, find_extreme, WITHIN_REGISTER_ACTION},
    {EXTERN_REGISTER_ACTION, "max8", METHOD_MAX, find_extreme, WITHIN_REGISTER_ACTION},
    {EXTERN_REGISTER_ACTION, "max16", METHOD_MAX, find_extreme, WITHIN_REGISTER_ACTION},
    {EXTERN_REGISTER_PARAM, "read", METHOD_READ, as_expression, WITHIN_REGISTER_ACTION},
    {EXTERN_MATH_UNIT, "execute", METHOD_CALCULATE, as_expression, WITHIN_REGISTER_ACTION},
    {EXTERN_CHECKSUM, "add", METHOD_ADD, as_statement, WITHIN_PARSER},
    {EXTERN_CHECKSUM, "subtract", METHOD_SUBTRACT, as_statement, WITHIN_PARSER},
    {EXTERN_CHECKSUM, "subtract_all_and_deposit", METHOD_DEPOSIT, deposit, WITHIN_PARSER},
    {EXTERN_CHECKSUM, "verify", METHOD_VERIFY, as_expression, WITHIN_PARSER},
    {EXTERN_CHECKSUM, "get", METHOD_GET, as_expression, WITHIN_PARSER},
    {EXTERN_CHECKSUM, "update", METHOD_UPDATE, as_expression, WITHIN_DEPARSER},
    {EXTERN_PARSER_COUNTER, "set", METHOD_SET, as_statement, WITHIN_PARSER},
    {EXTERN_PARSER_COUNTER, "push", METHOD_PUSH, as_statement, WITHIN_PARSER},
    {EXTERN_PARSER_COUNTER, "pop", METHOD_POP, as_statement, WITHIN_PARSER},
    {EXTERN_PARSER_COUNTER, "increment", METHOD_INCREMENT, as_statement, WITHIN_PARSER},
    {EXTERN_PARSER_COUNTER, "decrement", METHOD_DECREMENT, as_statement, WITHIN_PARSER},
    {EXTERN_PARSER_COUNTER, "is_zero", METHOD_IS_ZERO, as_expression, WITHIN_PARSER},
    {EXTERN_PARSER_COUNTER, "is_negative", METHOD_IS_NEGATIVE, as_expression, WITHIN_PARSER},
    {EXTERN_PARSER_PRIORITY, "set", METHOD_SET, as_statement, WITHIN_PARSER},
    {EXTERN_MIRROR, "emit", METHOD_EMIT, emit_data, WITHIN_DEPARSER},
    {EXTERN_RESUBMIT, "emit", METHOD_EMIT, emit_data, WITHIN_DEPARSER},
    {EXTERN_DIGEST, "pack", METHOD_EMIT, emit_data, WITHIN_DEPARSER},
    {EXTERN_PKTGEN, "emit", METHOD_EMIT, emit_data, WITHIN_DEPARSER},
};

static const char *place_text(uint32_t places) {
    if (places & WITHIN_CONTROL)
        return "the ingress or egress control, outside any register action";
    if (places & WITHIN_PARSER)
        return "a parser";
    if (places & WITHIN_DEPARSER)
        return "a deparser";
    return "a register action";
}

static void note_call(ApiExtern *api, const ExternCall *call) {
    api->calls++;
    api->is_color_aware |= argument_named(call, "color") != NULL;
    if (api->spec->kind == EXTERN_REGISTER_PARAM && lowering.register_action->uses.at[0]->api)
        PUSH_UNIQUE(api->uses, lowering.register_action->uses.at[0]->api);
}

const Value *call_method(const ExternCall *call) {
    const char *type = call->object->type->decl->name->text;
    if (text_equal(type, "packet_in") || text_equal(type, "packet_out"))
        return call_packet_method(call);
    const Extern *unit = use_extern(call->object, call->pos);
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        if (METHODS[i].kind != unit->spec->kind || !text_equal(METHODS[i].name, call->name))
            continue;
        if (!(METHODS[i].places & here.place))
            refuse(call->pos, "%s.%s can be called only in %s", type, call->name,
                   place_text(METHODS[i].places));
        if (unit->api)
            note_call(unit->api, call);
        return METHODS[i].lower(call, METHODS[i].method);
    }
    if (call->syntax->decl->is_abstract)
        refuse(call->pos, "only the chip calls a register action's '%s'; call 'execute'", call->name);
    refuse(call->pos, "the chip's %s has no method '%s'", type, call->name);
}
