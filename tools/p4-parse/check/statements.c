// Statements, and where each may stand.
#include "check.h"

static bool is_in_parser(void) {
    return checking.routine && checking.routine->kind == DECL_STATE;
}

static bool is_in_function(void) {
    return checking.routine && checking.routine->kind == DECL_FUNCTION;
}

// `a += b` becomes `a = a + b`, with the target itself as the left operand.
static void check_assignment(AstStmt *statement) {
    const P4Type *type = check_expr(statement->target);
    if (statement->op != T_ASSIGN)
        statement->value = MAKE(AstExpr, .kind = AST_BINARY, .op = statement->op,
                                .pos = statement->value->pos, .a = statement->target, .b = statement->value);
    check_expr(statement->value);
    const char *reason = why_read_only(statement->target);
    if (reason)
        type_error(statement->pos, "this cannot be assigned to, since %s", reason);
    else
        convert(&statement->value, type, text_format("'%s'", ast_text(statement->target)));
}

static void check_call_statement(AstExpr *call) {
    if (check_expr(call)->kind != P4_UNKNOWN && call->builtin == BUILTIN_CONSTRUCT)
        type_error(call->pos, "this instance needs a name");
}

// A text that is the same for equal labels, or NULL after an error.
static const char *check_label(AstExpr **label, const P4Type *type) {
    if (type->kind == P4_ACTION_RUN) {
        const Decl *action = (*label)->kind == AST_NAME ? (*label)->decl : NULL;
        if (action && map_get_by_address(&type->decl->table->use_of, action))
            return text_format("%p", (const void *)action);
        type_error((*label)->pos, "'%s' is not one of the actions of the table '%s'", ast_text(*label),
                   type->decl->name->text);
        return NULL;
    }
    if (type->kind == P4_UNKNOWN || !check_as(label, type, "a label of this switch") ||
        (*label)->type->kind == P4_UNKNOWN)
        return NULL;
    if (!(*label)->is_static)
        type_error((*label)->pos, "a label must be a constant");
    return (*label)->number ? integer_text((*label)->number) : NULL;
}

static const P4Type *check_switch_value(AstExpr *value) {
    const P4Type *type = check_expr(value);
    switch (type_base(type)->kind) {
    case P4_UNKNOWN:
    case P4_ACTION_RUN:
    case P4_BITS:
    case P4_INTEGER:
    case P4_ENUM:
    case P4_ERROR: return type;
    default:
        return type_error(value->pos, "a switch needs bits, an enum, an error or action_run, not %s",
                          type_text(type));
    }
}

static void check_switch(AstStmt *statement) {
    if (is_in_parser())
        type_error(statement->pos, "a parser has no 'switch'; use 'transition select'");
    const P4Type *type = check_switch_value(statement->value);
    Map seen = {0};
    FOR_EACH (AstStmt *, branch, statement->parts) {
        const char *label = branch->value ? check_label(&branch->value, type) : NULL;
        if (!branch->value && branch != LAST(statement->parts))
            type_error(branch->pos, "'default' must be the last label");
        if (label && map_get(&seen, label))
            type_error(branch->pos, "this label is already in the switch");
        if (label)
            map_put(&seen, label, branch);
        if (branch->body)
            check_statement(branch->body);
    }
}

static void check_each(AstStmtList statements) {
    FOR_EACH (AstStmt *, statement, statements)
        check_statement(statement);
}

static void check_collection(AstStmt *loop) {
    AstExpr *collection = loop->value;
    const P4Type *element = loop->decl->type;
    if (collection->kind == AST_BINARY && collection->op == T_RANGE) {
        if (element->kind != P4_BITS && element->kind != P4_UNKNOWN)
            type_error(loop->decl->pos, "a loop over a range needs a variable of bits, not %s",
                       type_text(element));
        else if (check_as(&collection->a, element, "the range"))
            check_as(&collection->b, element, "the range");
        return;
    }
    if (collection->kind == AST_BINARY && collection->op == T_MASK) {
        type_error(collection->pos, "a loop cannot go through a mask");
        return;
    }
    const P4Type *type = check_expr(collection);
    if (type->literal)
        convert(&loop->value, type_new((P4Type){.kind = P4_LIST, .element = element}), "the loop");
    else if (type->kind != P4_UNKNOWN &&
             ((type->kind != P4_STACK && type->kind != P4_LIST) || !types_match(type->element, element)))
        type_error(collection->pos, "the loop needs a range, stack or list of %s, not %s", type_text(element),
                   type_text(type));
}

static void check_loop(AstStmt *loop) {
    if (is_in_parser())
        type_error(loop->pos, "a parser has no 'for'; let a state go to itself");
    check_each(loop->parts);
    if (loop->kind == AST_FOR_IN)
        check_collection(loop);
    else
        check_as(&loop->value, type_simple(P4_BOOL), "a condition");
    check_each(loop->updates);
    checking.loops++;
    check_statement(loop->body);
    checking.loops--;
}

static void check_return(AstStmt *statement) {
    const P4Type *type = is_in_function() ? checking.routine->type : type_simple(P4_VOID);
    if (is_in_parser())
        type_error(statement->pos, "a parser has no 'return'; use 'transition accept'");
    else if (statement->value && type->kind == P4_VOID)
        type_error(statement->value->pos, "no value can be returned here");
    else if (statement->value)
        check_as(&statement->value, type, text_format("the result of '%s'", checking.routine->name->text));
    else if (type->kind != P4_VOID && type->kind != P4_UNKNOWN)
        type_error(statement->pos, "'%s' must return %s", checking.routine->name->text, type_text(type));
}

static void check_local(Decl *decl) {
    if (decl->kind == DECL_INSTANCE && checking.routine)
        type_error(decl->pos,
                   "an instance cannot be made here; declare '%s' at the top of its parser or control",
                   decl->name->text);
    check_declaration(decl);
}

void check_statement(AstStmt *statement) {
    check_annotations(statement->annotations);
    switch (statement->kind) {
    case AST_BLOCK: check_each(statement->parts); break;
    case AST_DECLARE: check_local(statement->decl); break;
    case AST_ASSIGN: check_assignment(statement); break;
    case AST_EVALUATE: check_call_statement(statement->value); break;
    case AST_IF:
        check_as(&statement->value, type_simple(P4_BOOL), "a condition");
        check_statement(statement->body);
        if (statement->otherwise)
            check_statement(statement->otherwise);
        break;
    case AST_SWITCH: check_switch(statement); break;
    case AST_CASE: break;
    case AST_FOR:
    case AST_FOR_IN: check_loop(statement); break;
    case AST_RETURN: check_return(statement); break;
    case AST_EXIT:
        if (is_in_parser() || is_in_function())
            type_error(statement->pos, "only a control or an action can 'exit'");
        break;
    case AST_BREAK:
    case AST_CONTINUE:
        if (!checking.loops)
            type_error(statement->pos, "'%s' must be in a loop",
                       statement->kind == AST_BREAK ? "break" : "continue");
        break;
    }
}

static bool every_case_returns(const AstStmt *statement) {
    FOR_EACH (const AstStmt *, branch, statement->parts)
        if (branch->body && !always_returns(branch->body))
            return false;
    return statement->parts.len && !LAST(statement->parts)->value && LAST(statement->parts)->body;
}

bool always_returns(const AstStmt *statement) {
    if (!statement)
        return false;
    if (statement->kind == AST_IF && statement->value->number) {
        const AstStmt *taken = mpz_sgn(statement->value->number) ? statement->body : statement->otherwise;
        return always_returns(taken);
    }
    if (statement->kind == AST_IF)
        return always_returns(statement->body) && always_returns(statement->otherwise);
    if (statement->kind == AST_SWITCH)
        return every_case_returns(statement);
    if (statement->kind == AST_BLOCK)
        FOR_EACH (const AstStmt *, part, statement->parts)
            if (always_returns(part))
                return true;
    return statement->kind == AST_RETURN;
}
