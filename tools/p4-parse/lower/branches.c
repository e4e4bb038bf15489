// `if` and `switch`. A table's outcome becomes a branch of its apply wherever that is possible.
#include "lower.h"

// The lists to which the two outcomes of a test lead. NULL if one cannot happen.
typedef struct {
    StmtList *if_true, *if_false;
} Arms;

static Arms swapped(Arms arms) {
    return (Arms){arms.if_false, arms.if_true};
}

static bool is_outcome(const AstExpr *expr) {
    return expr->kind == AST_MEMBER && (expr->builtin == BUILTIN_HIT || expr->builtin == BUILTIN_MISS);
}

static bool applies_table(const AstExpr *expr) {
    return expr && !expr->number && (is_outcome(expr) || applies_table(expr->a) || applies_table(expr->b));
}

static Arms branch_on_outcome(const AstExpr *member) {
    Stmt *apply = apply_table(member->a);
    PUSH(apply->branches, MAKE(Branch, .kind = BRANCH_HIT));
    PUSH(apply->branches, MAKE(Branch, .kind = BRANCH_MISS));
    const Arms arms = {&apply->branches.at[0]->body, &apply->branches.at[1]->body};
    return member->builtin == BUILTIN_HIT ? arms : swapped(arms);
}

const Value *evaluate_outcome(const AstExpr *member) {
    const Arms arms = branch_on_outcome(member);
    Expr *flag = fresh_temporary(1);
    PUSH(*arms.if_true, stmt_assign(member->pos, flag, expr_number(1, 1)));
    PUSH(*arms.if_false, stmt_assign(member->pos, flag, expr_number(1, 0)));
    return value_bool(flag);
}

static Arms branch_on_bit(Expr *bit) {
    if (bit->op == OP_CONST)
        return bits_is_zero(bit->value) ? (Arms){NULL, here.out} : (Arms){here.out, NULL};
    Stmt *test = stmt_if(lowering.pos, bit, (StmtList){0}, (StmtList){0});
    emit(test);
    return (Arms){&test->body, &test->otherwise};
}

static Arms branch_on(const AstExpr *condition, bool needs_true, bool needs_false);

// `a && b` is two nested tests if nothing happens when it fails; likewise `a || b` when it holds.
static Arms branch_on_both(const AstExpr *condition, bool is_and) {
    const Arms first = branch_on(condition->a, is_and, !is_and);
    StmtList *const outer = here.out, *const inner = is_and ? first.if_true : first.if_false;
    if (!inner)
        return (Arms){0};
    here.out = inner;
    const Arms second = branch_on(condition->b, is_and, !is_and);
    here.out = outer;
    return second;
}

static Arms branch_on(const AstExpr *condition, bool needs_true, bool needs_false) {
    if (!applies_table(condition))
        return branch_on_bit(evaluate_bits(condition));
    if (is_outcome(condition))
        return branch_on_outcome(condition);
    const TokenKind op = condition->op;
    if (condition->kind == AST_UNARY)
        return swapped(branch_on(condition->a, needs_false, needs_true));
    if ((op == T_EQ || op == T_NE) && condition->b->number && condition->a->type->kind == P4_BOOL) {
        const bool is_negated = (op == T_EQ) == (mpz_sgn(condition->b->number) == 0);
        if (is_negated)
            return swapped(branch_on(condition->a, needs_false, needs_true));
        return branch_on(condition->a, needs_true, needs_false);
    }
    if ((op == T_AND_AND && !needs_false) || (op == T_OR_OR && !needs_true))
        return branch_on_both(condition, op == T_AND_AND);
    return branch_on_bit(evaluate_bits(condition));
}

static bool does_something(const AstStmt *statement) {
    return statement && (statement->kind != AST_BLOCK || statement->parts.len);
}

void lower_if_statement(const AstStmt *statement) {
    const Arms arms =
        branch_on(statement->value, does_something(statement->body), does_something(statement->otherwise));
    lower_into(arms.if_true, statement->body);
    lower_into(arms.if_false, statement->otherwise);
}

static void switch_on_action(const AstStmt *statement) {
    Stmt *apply = apply_table(statement->value->a);
    const uint32_t count = apply->table->actions.len;
    bool *is_named = NEW_ARRAY(bool, count);
    NumberList actions = {0};
    FOR_EACH (const AstStmt *, label, statement->parts) {
        if (label->value) {
            PUSH(actions, action_number(statement->value->type->decl, label->value->decl));
            is_named[LAST(actions)] = true;
        }
        for (uint32_t action = 0; !label->value && action < count; action++)
            if (!is_named[action])
                PUSH(actions, action);
        if (!label->body || !actions.len)
            continue;
        PUSH(apply->branches, MAKE(Branch, .kind = BRANCH_ACTIONS, .actions = actions));
        lower_into(&LAST(apply->branches)->body, label->body);
        actions = (NumberList){0};
    }
}

// The labels exclude each other, so their tests form a chain of `else if`.
static void switch_on_value(const AstStmt *statement) {
    const Value *value = evaluate_ast(statement->value);
    StmtList *const outer = here.out;
    const uint32_t depth = lowering.depth;
    Expr *matches = expr_number(1, 0);
    FOR_EACH (const AstStmt *, label, statement->parts) {
        descend(label->pos);
        if (label->value)
            matches = bit_or(matches, values_equal(value, evaluate_ast(label->value)));
        else
            matches = expr_number(1, 1);
        if (!label->body)
            continue;
        lowering.pos = label->pos;
        const Arms arms = branch_on_bit(matches);
        lower_into(arms.if_true, label->body);
        if (!arms.if_false)
            break;
        here.out = arms.if_false;
        matches = expr_number(1, 0);
    }
    lowering.depth = depth;
    here.out = outer;
}

void lower_switch(const AstStmt *statement) {
    if (statement->value->type->kind == P4_ACTION_RUN)
        switch_on_action(statement);
    else
        switch_on_value(statement);
}
