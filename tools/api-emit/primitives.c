// What each action does, in the words of P4-14's primitives. bfas merges this into context.json, from which
// the chip's model and the debuggers describe a packet's way.
#include "files.h"
#include "pipefit/describe.h"
#include "pipefit/expr.h"
#include "pipefit/stateful.h"

static json_t *operand_named(const char *type, const char *name) {
    return json_pack("{ss ss}", "type", type, "name", name);
}

static const char *memory_name(const Extern *unit) {
    const Extern *memory = stateful_memory(unit) ? stateful_memory(unit) : unit;
    return extern_public_name(memory);
}

static json_t *operand_of(const Expr *expr, const Action *action) {
    switch (expr->op) {
    case OP_FIELD: return operand_named("phv", driver_spelling(expr->field->name));
    case OP_CONST: return operand_named("immediate", bits_text(expr->value));
    case OP_PARAM: return operand_named("action_param", action->parameters.at[expr->index]->name);
    case OP_RESULT: return operand_named("phv", memory_name(expr->unit));
    case OP_CONCAT: return operand_of(LAST(expr->args), action);
    default: return operand_named("hash", expr_text(expr, action));
    }
}

static json_t *from_hash(const char *name, json_t *target, const Expr *hash, const Action *action) {
    json_t *inputs = json_array(), *index = operand_of(hash, action);
    FOR_EACH (const Expr *, arg, hash->args)
        json_array_append_new(inputs, json_string(driver_spelling(expr_text(arg, action))));
    const char *algorithm = hash->unit ? HashKind_name(hash->unit->spec->algorithm->kind) : "identity";
    json_object_set_new(index, "algorithm", json_string(algorithm));
    return json_pack("{ss so so so}", "name", name, "dst", target, "idx", index, "hash_inputs", inputs);
}

static json_t *call_primitive(const Stmt *call, const Action *action) {
    const ExternKind kind = call->unit->spec->kind;
    if (!stateful_memory(call->unit))
        return NULL;
    const bool is_program = kind == EXTERN_REGISTER_ACTION || kind == EXTERN_REGISTER;
    const char *verb = "ExecuteMeter", *type = "meter";
    if (kind == EXTERN_COUNTER) {
        verb = "Count";
        type = "counter";
    } else if (is_program) {
        verb = "ExecuteStatefulAlu";
        type = "stateful";
    }
    json_t *target = operand_named(type, memory_name(call->unit)), *primitive;
    if (call->index && call->index->op == OP_HASH) {
        primitive = from_hash(text_format("%sFromHashPrimitive", verb), target, call->index, action);
    } else {
        json_t *index = call->index ? operand_of(call->index, action) : NULL;
        primitive =
            json_pack("{ss so so*}", "name", text_format("%sPrimitive", verb), "dst", target, "idx", index);
    }
    if (is_program)
        json_object_set_new(primitive, "stateful_alu_details",
                            json_pack("{ss sb}", "name", call->unit->name, "single_bit_mode",
                                      call->unit->spec->type && call->unit->spec->type->width == 1));
    return primitive;
}

// The name of an operation that has a signed and an unsigned form.
static const char *with_sign(const char *stem, const Expr *operation) {
    return text_format("%s%c", stem, operation->is_signed ? 's' : 'u');
}

// NULL for a move.
static const char *operation_of(const Expr *value) {
    static const char *const LOGIC[16] = {
        [1] = "nor", [2] = "andca", [4] = "andcb", [6] = "xor",   [7] = "nand",
        [8] = "and", [9] = "xnor",  [11] = "orca", [13] = "orcb", [14] = "or"};
    const Expr *test = comparison_in(value);
    if (test && test->op == OP_EQUAL)
        return test == value ? "eq" : "neq";
    if (test)
        return with_sign(test == value ? "lt" : "gteq", test);
    switch (value->op) {
    case OP_LOGIC: return LOGIC[value->index % COUNT_OF(LOGIC)];
    case OP_SHR: return with_sign("shr", value);
    case OP_SAT_ADD: return with_sign("sadd", value);
    case OP_SAT_SUB: return with_sign("ssub", value);
    case OP_MIN: return with_sign("min", value);
    case OP_MAX: return with_sign("max", value);
    case OP_FUNNEL: return "funnel-shift";
    case OP_MUX: return "conditionally-set";
    default: return value->args.len && value->op != OP_CONCAT ? Op_name(value->op) : NULL;
    }
}

static const char *primitive_name(const Expr *value) {
    if (!operation_of(value))
        return "ModifyFieldPrimitive";
    switch (value->op) {
    case OP_MUX: return "ModifyFieldConditionallyPrimitive";
    case OP_SHL:
    case OP_SHR:
    case OP_FUNNEL: return "ShiftPrimitive";
    default: return "DirectAluPrimitive";
    }
}

// Sources count from 1, after the condition of a choice.
static const char *operand_key(const Expr *value, uint32_t index) {
    if (value->op != OP_MUX)
        return text_format("src%u", index + 1);
    return index ? text_format("src%u", index) : "cond";
}

static json_t *operation_primitive(const Expr *target, const Expr *value, const Action *action) {
    const char *operation = operation_of(value);
    const char *operation_name = operation ? operation : "set";
    json_t *primitive = json_pack("{ss ss so so}", "name", primitive_name(value), "operation", operation_name,
                                  "dst", operand_of(target, action), "dst_mask",
                                  operand_named("immediate", bits_text(bits_ones(target->width))));
    if (!operation)
        json_object_set_new(primitive, "src1", operand_of(value, action));
    const ExprList args = comparison_in(value) ? comparison_in(value)->args : value->args;
    for (uint32_t i = 0; operation && i < args.len; i++)
        json_object_set_new(primitive, operand_key(value, i), operand_of(args.at[i], action));
    return primitive;
}

static json_t *primitive_of(const Stmt *stmt, const Action *action) {
    if (stmt->kind == STMT_CALL)
        return call_primitive(stmt, action);
    const Expr *value = stmt->value;
    const Field *field = stmt->target->field;
    json_t *target = operand_of(stmt->target, action);
    if (stmt->kind == STMT_INVALIDATE)
        return json_pack("{ss ss so}", "name", "InvalidatePrimitive", "operation", "invalidate", "dst",
                         target);
    if (value->op == OP_HASH)
        return from_hash("SetFieldToHashIndexPrimitive", target, value, action);
    if (value->op == OP_CONST && field->kind == FIELD_VALID) {
        const char *name = bits_is_zero(value->value) ? "RemoveHeaderPrimitive" : "AddHeaderPrimitive";
        return json_pack("{ss so}", "name", name, "dst",
                         operand_named("header", driver_spelling(field->name)));
    }
    if (value->op == OP_CONST && field->is_intrinsic && text_ends_with(field->name, ".drop_ctl") &&
        !stmt->target->lo && bits_low(value->value) == 1)
        return json_pack("{ss so so}", "name", "DropPrimitive", "dst", target, "src1",
                         operand_named("immediate", "1"));
    return operation_primitive(stmt->target, value, action);
}

static json_t *action_json(const Action *action) {
    json_t *primitives = json_array();
    FOR_EACH (const Stmt *, stmt, action->body)
        json_array_append_new(primitives, primitive_of(stmt, action));
    return json_pack("{ss so}", "name", action->name, "primitives", primitives);
}

Blob primitives_file(const Request *request) {
    json_t *tables = json_array();
    FOR_EACH (const LogicalTable *, logical, request->pipe->placement->tables) {
        const Table *table = logical->table;
        if (!table || logical->part || logical->is_bare || table->classifies || !table->actions.len)
            continue;
        json_t *actions = json_array();
        FOR_EACH (const Action *, action, table->actions)
            json_array_append_new(actions, action_json(action));
        json_array_append_new(tables,
                              json_pack("{ss so}", "name", table_public_name(table), "actions", actions));
    }
    return json_line(json_pack("{so}", "tables", tables));
}
