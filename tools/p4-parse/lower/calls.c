// Calls: those of actions and functions are inlined, and the others go to whatever knows them.
#include "../check/check.h"
#include "passing.h"

static const P4Type *parameter_type(const Decl *parameter, const AstExpr *call) {
    return concrete(substitute(parameter->type, call->generics));
}

ValueList evaluate_arguments(const AstExpr *call, DeclList parameters) {
    ValueList values = {NEW_ARRAY(const Value *, parameters.len), parameters.len, parameters.len};
    NumberList ends = {0};
    const bool pinned = here.saves_indices;
    FOR_EACH (const AstItem *, item, call->items) {
        const Decl *parameter = parameters.at[item->slot];
        here.saves_indices = parameter->direction >= PASS_OUT && parameter->owner->body;
        if (item->value->kind != AST_DONT_CARE)
            values.at[item->slot] = evaluate_named(item->value, parameter->name->text);
        PUSH(ends, here.out->len);
    }
    here.saves_indices = pinned;
    for (uint32_t i = ends.len; i--;) {
        const uint32_t slot = call->items.at[i]->slot;
        const Passing direction = parameters.at[slot]->direction;
        if (!values.at[slot] || direction == PASS_OUT)
            continue;
        const Value *earlier = saved_before(values.at[slot], ends.at[i]);
        if (direction == PASS_INOUT && earlier != values.at[slot])
            refuse(
                call->items.at[i]->value->pos,
                "a later argument changes this inout argument; compute that one in a statement of its own");
        values.at[slot] = earlier;
    }
    FOR_EACH (const Decl *, parameter, parameters)
        if (!values.at[parameter_index] && parameter->value)
            values.at[parameter_index] =
                value_as(evaluate_ast(parameter->value), parameter_type(parameter, call));
    return values;
}

const Value *lower_body(const AstStmt *body, const P4Type *result_type) {
    const Cursor outer = here;
    Routine routine = {.end = label_new(), .type = result_type, .jumps_before = lowering.jump_count};
    here.frame = frame_new(here.frame, NULL);
    here.routine = &routine;
    here.saves_indices = false;
    lower_statement(body);
    place_label(&routine.end);
    here = outer;
    return routine.result;
}

static Expr *copy_unless_small(Expr *bits, void *is_at_risk) {
    uint32_t operands = 0;
    FOR_EACH (const Expr *, arg, bits->args)
        operands += arg->args.len;
    if (bits->op != OP_CONST && (*(bool *)is_at_risk || operands > 4))
        return copy_to_temporary(bits);
    return bits;
}

static const Value *inline_routine(const Decl *routine, ValueList arguments, const Substitution *generics) {
    Frame *const outer = here.frame;
    here.frame = frame_new(routine->owner ? outer : NULL, generics);
    const Passed passed =
        pass_arguments(&(Arguments){routine->parameters, arguments, routine->owner != NULL, NULL});
    const Value *result = lower_body(routine->body, concrete(routine->type));
    // The result must not read a copy that is about to be undone, or an argument that is about to be written.
    if (result)
        result = value_map(result, copy_unless_small, &(bool){passed.copies.len > 0});
    finish_passing(&passed);
    here.frame = outer;
    return result;
}

void inline_action(const Decl *action, ValueList arguments) {
    const bool was_in_action = here.is_in_action;
    here.is_in_action = true;
    inline_routine(action, arguments, NULL);
    here.is_in_action = was_in_action;
}

// An action that a control calls itself keeps its @stage, as a block.
static void call_action(const AstExpr *call) {
    const uint32_t start = here.out->len;
    inline_action(call->decl, evaluate_arguments(call, call->decl->parameters));
    if (!here.is_in_action)
        publish_called_action(call->decl);
    if (here.place == WITHIN_CONTROL && find_annotation(call->decl->annotations, "stage")) {
        const StmtList body = take_from(start);
        emit(MAKE(Stmt, .kind = STMT_BLOCK, .pos = call->pos, .body = body,
                  .annotations = lower_annotations(call->decl->annotations)));
    }
}

static Expr *any_valid(const Value *value) {
    if (value->type->kind == P4_HEADER)
        return value->bits;
    Expr *any = expr_number(1, 0);
    FOR_EACH (const Value *, member, value->parts)
        any = bit_or(any, member->bits);
    return any;
}

static const Value *size_of(const AstExpr *call) {
    const P4Type *type = concrete(call->a->a->type);
    const Integer size = builtin_size(call->builtin, type);
    if (!size)
        refuse(call->pos, "%s has no size in a packet", type_text(type));
    return value_of_number(call->type, size);
}

static const Value *call_builtin(const AstExpr *call) {
    const AstExpr *base = call->a->a;
    switch (call->builtin) {
    case BUILTIN_CONSTRUCT: return instantiate(call, NULL, qualified_name(call->type->decl->name->text));
    case BUILTIN_IS_VALID: return value_bool(any_valid(evaluate_ast(base)));
    case BUILTIN_SET_VALID:
    case BUILTIN_SET_INVALID:
        set_validity(evaluate_ast(base), expr_number(1, call->builtin == BUILTIN_SET_VALID));
        return NULL;
    case BUILTIN_PUSH_FRONT:
    case BUILTIN_POP_FRONT: {
        const Value *stack = evaluate_ast(base);
        shift_stack(stack, call->builtin == BUILTIN_PUSH_FRONT,
                    small_constant(evaluate_ast(call->items.at[0]->value), call->pos, "the count"));
        return NULL;
    }
    case BUILTIN_APPLY:
        if (base->type->kind == P4_TABLE)
            apply_table(call);
        else
            apply_block(call);
        return NULL;
    default: return size_of(call);
    }
}

static const Value *call_extern(const AstExpr *syntax, const Value *destination, bool is_result_used) {
    ExternCall call = {.pos = syntax->pos,
                       .syntax = syntax,
                       .name = syntax->decl->name->text,
                       .result = concrete(syntax->type),
                       .destination = destination,
                       .is_result_used = is_result_used};
    if (syntax->a->kind == AST_MEMBER)
        call.object = evaluate_ast(syntax->a->a)->instance;
    call.arguments = evaluate_arguments(syntax, syntax->decl->parameters);
    if (call.object)
        return call_method(&call);
    return call_extern_function(&call);
}

static const Value *lower_call(const AstExpr *call, const Value *destination, bool is_result_used) {
    if (call->builtin)
        return call_builtin(call);
    if (call->decl->kind == DECL_ACTION) {
        call_action(call);
        return NULL;
    }
    if (call->decl->body)
        return inline_routine(call->decl, evaluate_arguments(call, call->decl->parameters), call->generics);
    return call_extern(call, destination, is_result_used);
}

const Value *evaluate_call(const AstExpr *call, const Value *destination) {
    const Value *result = lower_call(call, destination, true);
    if (!result)
        refuse(call->pos, "this call gives no value");
    return result;
}

void lower_call_statement(const AstExpr *call) {
    lower_call(call, NULL, false);
}
