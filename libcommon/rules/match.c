// Reads the rules' text, finds the rules for a node through an index, and applies them.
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
    const struct Term *args[3];
} Term;

typedef struct {
    const Rule *rule;
    const Term *pattern;
} IndexEntry;

typedef LIST_OF(IndexEntry) IndexList;

static Op op_named(const char *name, size_t size) {
    for (Op op = 0; op < (Op)Op_count; op++)
        if (strlen(Op_name(op)) == size && !strncmp(Op_name(op), name, size))
            return op;
    diag_fault("a rule names the unknown operator %.*s", (int)size, name);
}

static const Term *parse_term(const char **text) {
    *text += strspn(*text, " ");
    const char *word = *text + (**text == '(');
    const size_t size = strcspn(word, " ()."), whole = strcspn(word, " ()");
    const bool is_operation = word != *text;
    *text = word + whole;
    if (!is_operation)
        return isalpha((unsigned char)*word)
                   ? MAKE(Term, TERM_VARIABLE, .number = *word - 'a')
                   : MAKE(Term, TERM_NUMBER, .number = (int32_t)strtol(word, NULL, 10));
    Term *term = MAKE(Term, TERM_OPERATION, .op = op_named(word, size));
    if (whole > size) {
        term->sign = word[size + 1] == 'u'   ? SIGN_UNSIGNED
                     : word[size + 1] == 's' ? SIGN_SIGNED
                                             : SIGN_EITHER;
        term->number = (int32_t)strtol(word + size + 1, NULL, 10);
    }
    while (**text != ')')
        term->args[term->count++] = parse_term(text);
    ++*text;
    return term;
}

static const Term *parse(const char *text) {
    return parse_term(&text);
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
    Goal operands[3];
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

static Expr *build(const Term *term, const Bindings *bindings, uint32_t width, bool simplifies) {
    if (term->kind != TERM_OPERATION)
        return term->kind == TERM_VARIABLE ? bindings->variables[term->number]
                                           : expr_const(number_bits(term->number, width));
    Expr *args[3] = {0};
    const uint32_t first = term->op == OP_MUX;
    // A number takes its width from the operand beside it, so numbers come last.
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < term->count; i++) {
            if (args[i] || (!round && term->args[i]->kind == TERM_NUMBER))
                continue;
            args[i] = build(term->args[i], bindings, i < first ? 1 : width, simplifies);
            width = i < first ? width : args[i]->width;
        }
    }
    const bool compares = term->op == OP_EQUAL || term->op == OP_LESS;
    const bool is_signed = term->sign ? term->sign == SIGN_SIGNED : bindings->is_signed;
    Expr *node = MAKE(Expr, .op = term->op, .width = compares ? 1 : width, .index = (uint32_t)term->number,
                      .is_signed = is_signed && op_heeds_sign(term->op),
                      .args = {arena_copy(args, sizeof args), term->count, term->count});
    return simplifies ? simplify_node(node) : node;
}

Expr *rule_instance(const char *text, const Bindings *bindings, uint32_t width) {
    return build(parse(text), bindings, width, false);
}

// The rules of a set whose pattern starts with the operator. They are read when first asked for.
static IndexList rules_for(RuleSet set, Op op) {
    static IndexList index[2][Op_count];
    static bool is_read[2][Op_count];
    if (is_read[set][op])
        return index[set][op];
    is_read[set][op] = true;
    const size_t size = strlen(Op_name(op));
    for (const RuleTable *table = RULE_TABLES; table->rules; table++) {
        if ((table[1].rules == NULL) != (set == RULES_HARDWARE))
            continue;
        for (const Rule *rule = table->rules; rule->pattern; rule++)
            if (!strncmp(rule->pattern + 1, Op_name(op), size) && strchr(" .", rule->pattern[size + 1]))
                PUSH(index[set][op], (IndexEntry){rule, parse(rule->pattern)});
    }
    return index[set][op];
}

Expr *apply_rules(RuleSet set, Expr *expr) {
    const IndexList entries = rules_for(set, expr->op);
    FOR_EACH (IndexEntry, entry, entries) {
        Bindings bindings = {0};
        if (!match_goals(&(Goal){entry.pattern, expr, NULL}, &bindings))
            continue;
        if (!entry.rule->guard || !bits_is_zero(build(parse(entry.rule->guard), &bindings, 1, true)->value))
            return build(parse(entry.rule->result), &bindings, expr->width, set == RULES_CANONICAL);
    }
    return NULL;
}
