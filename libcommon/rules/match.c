// Term rewriting: matches the patterns of tables.c against one node, and builds the result of the first rule
// that fits.
//
// Rules are parsed when first needed, and indexed by their outermost operator. Matching backtracks over the
// two orders of each commutative operator's operands.
#include "match.h"

#include <ctype.h>
#include <stdlib.h>

#include "pipefit/number.h"

typedef enum { TERM_VARIABLE, TERM_NUMBER, TERM_OPERATION } TermKind;
typedef enum { SIGN_EITHER, SIGN_UNSIGNED, SIGN_SIGNED } Sign;

typedef struct Term {
    TermKind kind;
    int32_t number; // also a variable's letter, and the truth table of logic
    Op op;
    Sign sign;
    uint32_t count;
    const struct Term *args[MAX_FIXED_ARITY];
} Term;

typedef struct {
    const Term *pattern, *result, *guard;
} ParsedRule;

typedef LIST_OF(ParsedRule) ParsedRuleList;

static Op op_named(const char *name, size_t size) {
    for (Op op = 0; op < (Op)Op_count; op++)
        if (strlen(Op_name(op)) == size && !strncmp(Op_name(op), name, size))
            return op;
    diag_fault("a rule names the unknown operator %.*s", (int)size, name);
}

static Sign sign_named(char letter) {
    if (letter == 'u')
        return SIGN_UNSIGNED;
    return letter == 's' ? SIGN_SIGNED : SIGN_EITHER;
}

static const Term *parse_term(const char **text) {
    *text += strspn(*text, " ");
    const char *word = *text + (**text == '(');
    const size_t size = strcspn(word, " ()."), whole = strcspn(word, " ()");
    const bool is_operation = word != *text;
    *text = word + whole;
    if (!is_operation && isalpha((unsigned char)*word))
        return MAKE(Term, TERM_VARIABLE, .number = *word - 'a');
    if (!is_operation)
        return MAKE(Term, TERM_NUMBER, .number = (int32_t)strtol(word, NULL, 10));
    Term *term = MAKE(Term, TERM_OPERATION, .op = op_named(word, size));
    if (whole > size) {
        term->sign = sign_named(word[size + 1]);
        term->number = (int32_t)strtol(word + size + 1, NULL, 10);
    }
    while (**text != ')')
        term->args[term->count++] = parse_term(text);
    ++*text;
    return term;
}

static const Term *parse(const char *text) {
    return text ? parse_term(&text) : NULL;
}

static Bits number_bits(int32_t number, uint32_t width) {
    return number < 0 ? bits_ones(width) : bits_of(width, (uint64_t)number);
}

static bool bind(int32_t letter, Expr *expr, Bindings *bindings) {
    const char name = (char)('a' + letter);
    if (((name == 'k' || name == 'j') && expr->op != OP_CONST) ||
        ((name == 'p' || name == 'q') && expr->width != 1))
        return false;
    if (!bindings->variables[letter])
        bindings->variables[letter] = expr;
    return expr_equal(bindings->variables[letter], expr);
}

// What is still to be matched, so that a later failure can try an earlier operation's other order.
typedef struct Goal {
    const Term *term;
    Expr *expr;
    const struct Goal *next;
} Goal;

static bool match_goals(const Goal *goal, Bindings *bindings);

static bool match_operands(const Goal *goal, bool is_swapped, Bindings *bindings) {
    Goal operands[MAX_FIXED_ARITY];
    const Goal *next = goal->next;
    for (uint32_t i = goal->term->count; i--; next = &operands[i])
        operands[i] = (Goal){goal->term->args[i], goal->expr->args.at[is_swapped ? 1 - i : i], next};
    return match_goals(next, bindings);
}

static bool match_goals(const Goal *goal, Bindings *bindings) {
    if (!goal)
        return true;
    const Term *term = goal->term;
    Expr *expr = goal->expr;
    if (term->kind == TERM_VARIABLE)
        return bind(term->number, expr, bindings) && match_goals(goal->next, bindings);
    if (term->kind == TERM_NUMBER)
        return expr->op == OP_CONST && bits_equal(expr->value, number_bits(term->number, expr->width)) &&
               match_goals(goal->next, bindings);
    if (expr->op != term->op || (term->sign && expr->is_signed != (term->sign == SIGN_SIGNED)) ||
        (term->op == OP_LOGIC && expr->index != (uint32_t)term->number))
        return false;
    bindings->is_signed |= expr->is_signed;
    if (!op_is_commutative(term->op))
        return match_operands(goal, false, bindings);
    const Bindings before = *bindings;
    if (match_operands(goal, false, bindings))
        return true;
    *bindings = before;
    return match_operands(goal, true, bindings);
}

// What is done to each node of a result, once its operands are built.
typedef Expr *(*Finisher)(Expr *node);

static Expr *unchanged(Expr *node) {
    return node;
}

static Expr *build(const Term *term, const Bindings *bindings, uint32_t width, Finisher finish) {
    if (term->kind == TERM_VARIABLE)
        return bindings->variables[term->number];
    if (term->kind == TERM_NUMBER)
        return expr_const(number_bits(term->number, width));
    Expr *args[MAX_FIXED_ARITY] = {0};
    // A number takes its width from the operand beside it, so numbers are built in a second round.
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < term->count; i++) {
            if (args[i] || (!round && term->args[i]->kind == TERM_NUMBER))
                continue;
            const bool is_condition = i == 0 && OP_INFO[term->op].width == WIDTH_OF_ARMS;
            args[i] = build(term->args[i], bindings, is_condition ? 1 : width, finish);
            if (!is_condition)
                width = args[i]->width;
        }
    }
    const bool is_signed = term->sign ? term->sign == SIGN_SIGNED : bindings->is_signed;
    Expr *node = MAKE(Expr, .op = term->op, .width = op_result_width(term->op, width),
                      .index = (uint32_t)term->number, .is_signed = is_signed && op_heeds_sign(term->op),
                      .args = {arena_copy(args, sizeof args), term->count, term->count});
    return finish(node);
}

Expr *rule_instance(const char *text, const Bindings *bindings, uint32_t width) {
    return build(parse(text), bindings, width, unchanged);
}

static bool is_in_set(const RuleTable *table, RuleSet set) {
    return table->set == set || (table->set == RULES_FOLDING && set == RULES_CANONICAL);
}

// The rules of a set whose pattern starts with the operator.
static ParsedRuleList rules_for(RuleSet set, Op op) {
    static ParsedRuleList index[RULE_SET_COUNT][Op_count];
    static bool is_parsed[RULE_SET_COUNT][Op_count];
    if (is_parsed[set][op])
        return index[set][op];
    is_parsed[set][op] = true;
    const size_t size = strlen(Op_name(op));
    for (const RuleTable *table = RULE_TABLES; table->rules; table++)
        for (const Rule *rule = table->rules; is_in_set(table, set) && rule->pattern; rule++)
            if (!strncmp(rule->pattern + 1, Op_name(op), size) && strchr(" .", rule->pattern[size + 1]))
                PUSH(index[set][op],
                     (ParsedRule){parse(rule->pattern), parse(rule->result), parse(rule->guard)});
    return index[set][op];
}

Expr *apply_rules(RuleSet set, Expr *expr) {
    static const Finisher FINISHERS[RULE_SET_COUNT] = {
        [RULES_FOLDING] = fold_node,
        [RULES_CANONICAL] = simplify_node,
        [RULES_HARDWARE] = unchanged,
    };
    const ParsedRuleList rules = rules_for(set, expr->op);
    FOR_EACH (ParsedRule, rule, rules) {
        Bindings bindings = {0};
        if (!match_goals(&(Goal){rule.pattern, expr, NULL}, &bindings))
            continue;
        if (!rule.guard || !bits_is_zero(build(rule.guard, &bindings, 1, simplify_node)->value))
            return build(rule.result, &bindings, expr->width, FINISHERS[set]);
    }
    return NULL;
}
