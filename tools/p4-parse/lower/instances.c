// Instances, and the application of one parser or control in another.
#include "passing.h"

static Frame *block_frame(Instance *block, DeclList parameters) {
    const Decl *decl = block->type->decl;
    Frame *frame = frame_new(NULL, &(Substitution){decl->type_parameters, block->type->arguments});
    frame->block = block;
    for (uint32_t i = 0; i < parameters.len && i < block->arguments.len; i++)
        map_put_by_address(&frame->values, parameters.at[i], (void *)block->arguments.at[i]);
    return frame;
}

// A block that is constructed in an argument is named after its place: outer.parameter.
static ValueList constructor_arguments(const AstExpr *call, DeclList parameters, const char *name) {
    Frame *const outer = here.frame;
    here.frame = frame_new(outer, NULL);
    here.frame->block = MAKE(Instance, .name = name);
    const ValueList arguments = evaluate_arguments(call, parameters);
    here.frame = outer;
    return arguments;
}

const Value *instantiate(const AstExpr *call, const Decl *decl, const char *name) {
    const P4Type *type = concrete(decl ? decl->type : call->type);
    while (type->kind == P4_STACK)
        type = type->element;
    count_expansion();
    const DeclList parameters =
        type->kind == P4_EXTERN ? call->decl->parameters : call->decl->constructor_parameters;
    const Pos pos = decl ? decl->pos : call->pos;
    Instance *instance =
        MAKE(Instance, .type = type, .decl = decl, .name = name, .pos = pos, .frame = here.frame,
             .arguments = constructor_arguments(call, parameters, name));
    if (type->kind == P4_EXTERN)
        describe_extern(instance, parameters);
    else
        instance->frame = block_frame(instance, parameters);
    return MAKE(Value, .type = type, .instance = instance);
}

static const Value *instantiate_each(const Decl *decl, const P4Type *type, const char *name) {
    if (type->kind != P4_STACK)
        return instantiate(decl->value, decl, name);
    Value *array = MAKE(Value, .type = type);
    for (uint32_t i = 0; i < type->size; i++)
        PUSH(array->parts, instantiate_each(decl, type->element, text_format("%s[%u]", name, i)));
    return array;
}

const Value *instantiate_declared(const Decl *decl) {
    return instantiate_each(decl, concrete(decl->type), control_plane_name(decl));
}

const Value *evaluate_named(const AstExpr *expr, const char *name) {
    const bool constructs = expr->kind == AST_CALL && expr->builtin == BUILTIN_CONSTRUCT;
    if (constructs)
        return instantiate(expr, NULL, qualified_name(name));
    return evaluate_ast(expr);
}

void enter_block(Instance *block) {
    FOR_EACH (const Decl *, local, block->type->decl->members)
        lower_declaration(local);
    block->is_used = true;
}

// Tables and register actions are lowered once, with the parameters as they are bound then.
static bool has_shared_code(const Decl *block) {
    FOR_EACH (const Decl *, local, block->members) {
        const P4Type *type = local->kind == DECL_INSTANCE ? local->value->type : NULL;
        if (local->kind == DECL_TABLE ||
            (type && (local->has_body || (type->kind == P4_CONTROL && has_shared_code(type->decl)))))
            return true;
    }
    return block->constructor_parameters.len > 0;
}

static const char *argument_text(const AstExpr *call, uint32_t slot) {
    FOR_EACH (const AstItem *, item, call->items)
        if (item->slot == slot)
            return item->value->kind == AST_DONT_CARE ? text_format("%p", (const void *)item)
                                                      : ast_text(item->value);
    return "";
}

// NULL if nothing ties this call to others.
static const bool *varying_parameters(const AstExpr *call, const Instance *block) {
    const AstExpr *base = call->a->a;
    const AstExprList calls = base->kind == AST_NAME ? base->decl->applications : (AstExprList){0};
    if (block->type->kind != P4_CONTROL || (calls.len < 2 && !here.is_shared && !block->is_used) ||
        !has_shared_code(block->type->decl))
        return NULL;
    const uint32_t count = block->type->decl->parameters.len;
    bool *varies = NEW_ARRAY(bool, count + 1);
    for (uint32_t slot = 0; slot < count; slot++)
        FOR_EACH (const AstExpr *, other, calls)
            varies[slot] |= !other || !text_equal(argument_text(other, slot), argument_text(call, slot));
    return varies;
}

// `Type.apply()` is an instance of its own, with the type's name.
static Instance *applied_instance(const AstExpr *call) {
    const AstExpr *base = call->a->a;
    if (base->kind != AST_TYPE)
        return evaluate_ast(base)->instance;
    Frame *frame = here.frame;
    while (!frame->block)
        frame = frame->outer;
    Instance *block = map_get_by_address(&frame->values, call);
    if (block)
        return block;
    const char *name = unique_name(&lowering.pipe_names, qualified_name(own_name(call->decl)));
    block = MAKE(Instance, .type = concrete(substitute(call->decl->type, call->generics)), .name = name,
                 .pos = call->pos);
    block->frame = block_frame(block, (DeclList){0});
    map_put_by_address(&frame->values, call, block);
    return block;
}

void apply_block(const AstExpr *call) {
    Instance *block = applied_instance(call);
    const Decl *decl = block->type->decl;
    const Arguments given = {decl->parameters, evaluate_arguments(call, decl->parameters), false,
                             varying_parameters(call, block)};
    const Cursor outer = here;
    const Pos pos = lowering.pos;
    note_origins(block->frame, call);
    here.frame = block->frame;
    here.is_shared = given.varies != NULL;
    const Passed passed = pass_arguments(&given);
    enter_block(block);
    if (decl->kind == DECL_PARSER)
        inline_parser(block);
    else
        lower_body(decl->body, type_simple(P4_VOID));
    lowering.pos = pos;
    finish_passing(&passed);
    here = outer;
}
