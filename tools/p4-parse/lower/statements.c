// Statements and local declarations.
#include "lower.h"

static void assign_from(const Value *target, const AstExpr *source) {
    if (source->kind == AST_CALL && !source->number)
        assign_value(target, evaluate_call(source, target));
    else
        assign_value(target, evaluate_ast(source));
}

// A block's variables outlast one call, as the tables that use them do.
static void declare_variable(const Decl *decl) {
    const Value *storage = here.frame->block ? bound_value(decl) : NULL;
    const bool is_fresh = !storage && here.place != WITHIN_PARSER;
    if (!storage)
        storage = new_variable(concrete(decl->type), local_name(decl->name->text), decl->pos);
    if (decl->value)
        assign_from(storage, decl->value);
    else if (!is_fresh)
        invalidate_headers(storage);
    bind(decl, storage);
}

void lower_declaration(const Decl *decl) {
    if (decl->owner)
        lowering.pos = decl->pos;
    if (decl->kind == DECL_VARIABLE)
        declare_variable(decl);
    else if (decl->kind == DECL_CONSTANT && !decl->value->number)
        bind(decl, evaluate_ast(decl->value));
    else if (decl->kind == DECL_INSTANCE && !bound_value(decl))
        bind(decl, instantiate_declared(decl));
    else if (decl->kind == DECL_VALUE_SET && !bound_value(decl))
        bind(decl, declare_value_set(decl));
    else if (decl->kind == DECL_TABLE && !bound_value(decl))
        bind(decl, MAKE(Value, .type = decl->type,
                        .instance = MAKE(Instance, .type = decl->type, .decl = decl, .frame = here.frame)));
}

static bool has_call(const AstExpr *expr) {
    if (!expr || expr->number)
        return false;
    FOR_EACH (const AstItem *, item, expr->items)
        if (has_call(item->value))
            return true;
    return (expr->kind == AST_CALL && !expr->builtin) || has_call(expr->a) || has_call(expr->b) ||
           has_call(expr->c);
}

// `a[f()] += b` calls f once, so the target's value stands in for its second mention.
static const AstExpr *with_known_operand(const AstStmt *statement, const Value *target) {
    if (statement->op == T_ASSIGN || statement->value->a != statement->target)
        return statement->value;
    Decl *known = MAKE(Decl, .kind = DECL_VARIABLE, .owner = NEW(Decl));
    bind(known, target);
    AstExpr *value = CLONE(AstExpr, statement->value);
    value->a = MAKE(AstExpr, .kind = AST_NAME, .pos = statement->pos, .decl = known,
                    .type = statement->target->type);
    return value;
}

static void lower_assignment(const AstStmt *statement) {
    here.saves_indices = has_call(statement->value);
    const Value *target = evaluate_ast(statement->target);
    here.saves_indices = false;
    assign_from(target, with_known_operand(statement, target));
}

// The value of a function's only `return` needs no variable.
static void lower_return(const AstStmt *statement) {
    Routine *routine = here.routine;
    if (statement->value) {
        const Value *value = value_as(evaluate_ast(statement->value), routine->type);
        if (!routine->result && here.out == routine->end.out &&
            lowering.jump_count == routine->jumps_before) {
            routine->result = value;
        } else {
            if (!routine->result)
                routine->result = new_temporaries(routine->type);
            assign_value(routine->result, value);
        }
    }
    jump_to(&routine->end);
}

static void lower_each(AstStmtList statements) {
    for (uint32_t i = 0; i < statements.len && !has_jumped(); i++)
        lower_statement(statements.at[i]);
}

static void lower_block(const AstStmt *block) {
    if (!block->annotations.len || here.place == WITHIN_PARSER) {
        lower_each(block->parts);
        return;
    }
    Stmt *annotated = MAKE(Stmt, .kind = STMT_BLOCK, .pos = block->pos,
                           .annotations = lower_annotations(block->annotations));
    emit(annotated);
    StmtList *const outer = here.out;
    here.out = &annotated->body;
    lower_each(block->parts);
    here.out = outer;
}

void lower_statement(const AstStmt *statement) {
    const Pos outer = lowering.pos;
    lowering.pos = statement->pos;
    descend(statement->pos);
    switch (statement->kind) {
    case AST_BLOCK: lower_block(statement); break;
    case AST_DECLARE: lower_declaration(statement->decl); break;
    case AST_ASSIGN: lower_assignment(statement); break;
    case AST_EVALUATE: lower_call_statement(statement->value); break;
    case AST_IF: lower_if_statement(statement); break;
    case AST_SWITCH: lower_switch(statement); break;
    case AST_FOR:
    case AST_FOR_IN: lower_loop(statement); break;
    case AST_RETURN: lower_return(statement); break;
    case AST_EXIT: emit(MAKE(Stmt, .kind = STMT_EXIT, .pos = statement->pos)); break;
    case AST_BREAK: jump_to(here.loop_end); break;
    case AST_CONTINUE: jump_to(here.round_end); break;
    case AST_CASE: break;
    }
    ascend();
    lowering.pos = outer;
}

void lower_into(StmtList *out, const AstStmt *statement) {
    if (!out || !statement)
        return;
    StmtList *const outer = here.out;
    here.out = out;
    lower_statement(statement);
    here.out = outer;
}
