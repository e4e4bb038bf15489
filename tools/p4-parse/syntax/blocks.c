// Parsers, controls and packages, with their states and tables.
#include "parser.h"

// select case: key sets : name;
static void parse_select_case(SyntaxParser *p, void *transition) {
    AstCase *branch = MAKE(AstCase, .pos = p->token->pos);
    branch->keys = parse_key_sets(p);
    expect(p, T_COLON);
    branch->target = parse_name(p);
    PUSH(((AstTransition *)transition)->cases, branch);
    expect(p, T_SEMICOLON);
}

// transition: transition name; | transition select (expression, ...) { select case ... }
static AstTransition *parse_transition(SyntaxParser *p) {
    AstTransition *transition = MAKE(AstTransition, .pos = advance(p)->pos);
    if (!accept(p, T_SELECT)) {
        PUSH(transition->cases, MAKE(AstCase, .pos = transition->pos, .target = parse_name(p)));
        expect(p, T_SEMICOLON);
        return transition;
    }
    expect(p, T_LPAREN);
    if (!at(p, T_RPAREN))
        do
            PUSH(transition->keys, parse_expression(p));
        while (accept(p, T_COMMA));
    expect(p, T_RPAREN);
    parse_in_braces(p, parse_select_case, transition);
    return transition;
}

static void parse_state_item(SyntaxParser *p, void *result) {
    Decl *state = result;
    if (state->transition)
        expected(p, "'}' after the state's transition");
    if (at(p, T_TRANSITION))
        state->transition = parse_transition(p);
    else
        parse_statement_into(p, state->body);
}

// state: state name { statement ... [transition] }
static void parse_state(SyntaxParser *p, Decl *parser, AstAnnotationList annotations) {
    advance(p);
    Decl *state = parse_declared_name(p, DECL_STATE, annotations);
    state->index = parser->states.len;
    PUSH(parser->states, state);
    index_member(parser, state);
    state->body = new_statement(AST_BLOCK, state->pos);
    enter_declaration(p, state);
    parse_in_braces(p, parse_state_item, state);
    leave_declaration(p);
}

// value set: value_set<type>(size) name
static Decl *parse_value_set(SyntaxParser *p, AstAnnotationList annotations) {
    advance(p);
    expect(p, T_LT);
    AstType *element = parse_type(p);
    expect(p, T_GT);
    expect(p, T_LPAREN);
    AstExpr *size = parse_expression(p);
    expect(p, T_RPAREN);
    Decl *set = parse_declared_name(p, DECL_VALUE_SET, annotations);
    set->written = element;
    set->value = size;
    declare(p, set);
    return set;
}

static void parse_parser_item(SyntaxParser *p, void *result) {
    Decl *parser = result;
    const AstAnnotationList annotations = parse_annotations(p);
    if (at_word(p, "state")) {
        parse_state(p, parser, annotations);
        return;
    }
    if (parser->states.len)
        expected(p, "a state");
    if (at(p, T_VALUE_SET))
        PUSH(parser->members, parse_value_set(p, annotations));
    else
        PUSH(parser->members, parse_object(p, annotations));
    expect(p, T_SEMICOLON);
}

// key: expression : match kind annotations;
static void parse_key(SyntaxParser *p, void *table) {
    AstKey *key = MAKE(AstKey, .value = parse_expression(p));
    expect(p, T_COLON);
    key->match_kind = parse_name(p);
    key->annotations = parse_annotations(p);
    PUSH(((AstTable *)table)->keys, key);
    expect(p, T_SEMICOLON);
}

static AstExpr *as_call(AstExpr *expr) {
    if (expr->kind == AST_NAME)
        return new_expr(AST_CALL, expr->pos, expr, NULL, NULL);
    return expr;
}

// action call: name [(arguments)]
static AstExpr *parse_action_call(SyntaxParser *p) {
    AstExpr *name = parse_name(p);
    return at(p, T_LPAREN) ? parse_call(p, name) : as_call(name);
}

static void parse_action_use(SyntaxParser *p, void *table) {
    AstActionUse *use = MAKE(AstActionUse, .annotations = parse_annotations(p));
    use->call = parse_action_call(p);
    use->index = ((AstTable *)table)->actions.len;
    PUSH(((AstTable *)table)->actions, use);
    expect(p, T_SEMICOLON);
}

// entry: [const] [priority = expression :] key sets : action call annotations;
static void parse_entry(SyntaxParser *p, void *table) {
    AstCase *entry = MAKE(AstCase, .pos = p->token->pos);
    entry->is_const = accept(p, T_CONST);
    if (at_word(p, "priority") && peek(p, 1)->kind == T_ASSIGN) {
        p->token += 2;
        entry->priority = parse_expression(p);
        expect(p, T_COLON);
    }
    entry->keys = parse_key_sets(p);
    expect(p, T_COLON);
    entry->target = parse_action_call(p);
    entry->annotations = parse_annotations(p);
    PUSH(((AstTable *)table)->entries, entry);
    expect(p, T_SEMICOLON);
}

// The rule for the items of a property that is a list in braces; NULL for any other.
static Rule *item_rule(const Name *property) {
    if (name_is(property, "key"))
        return parse_key;
    if (name_is(property, "actions"))
        return parse_action_use;
    if (name_is(property, "entries"))
        return parse_entry;
    return NULL;
}

// property: annotations [const] name = (expression; | { key, action or entry ... })
static void parse_property(SyntaxParser *p, void *result) {
    Decl *table = result;
    const AstAnnotationList annotations = parse_annotations(p);
    const bool is_const = accept(p, T_CONST);
    Decl *property = parse_declared_name(p, DECL_PROPERTY, annotations);
    property->is_const = is_const;
    add_member(table, property);
    expect(p, T_ASSIGN);
    Rule *rule = item_rule(property->name);
    if (rule) {
        parse_in_braces(p, rule, table->table);
        return;
    }
    property->value = parse_expression(p);
    if (name_is(property->name, "default_action"))
        property->value = as_call(property->value);
    expect(p, T_SEMICOLON);
}

// table: table name { property ... }
static Decl *parse_table(SyntaxParser *p, AstAnnotationList annotations) {
    advance(p);
    Decl *table = parse_declared_name(p, DECL_TABLE, annotations);
    table->table = NEW(AstTable);
    parse_in_braces(p, parse_property, table);
    declare(p, table);
    return table;
}

static void parse_control_item(SyntaxParser *p, void *result) {
    Decl *control = result;
    if (control->body)
        expected(p, "'}' after the control's apply block");
    const AstAnnotationList annotations = parse_annotations(p);
    if (at_word(p, "apply")) {
        advance(p);
        control->body = parse_block(p);
        APPEND(control->body->annotations, annotations);
    } else if (at(p, T_ACTION)) {
        PUSH(control->members, parse_action(p, annotations));
    } else if (at(p, T_TABLE)) {
        PUSH(control->members, parse_table(p, annotations));
    } else {
        if (!at(p, T_NAME) && !at(p, T_CONST) && !type_starts(p, 0))
            expected(p, "a declaration or 'apply'");
        PUSH(control->members, parse_object(p, annotations));
        expect(p, T_SEMICOLON);
    }
}

static void parse_block_body(SyntaxParser *p, Decl *block) {
    block->has_body = true;
    if (at(p, T_LPAREN))
        block->constructor_parameters = parse_parameters(p);
    scope_open(p);
    parse_in_braces(p, block->kind == DECL_PARSER ? parse_parser_item : parse_control_item, block);
    scope_close(p);
    if (block->kind == DECL_CONTROL && !block->body && !p->has_failed) {
        diag_error(block->pos, "the control '%s' has no apply block; add 'apply { }'", block->name->text);
        p->has_failed = true;
    }
}

// block: (parser | control | package) name [type parameters] (parameters) (; | [(parameters)] { ... })
Decl *parse_block_declaration(SyntaxParser *p, AstAnnotationList annotations) {
    const TokenKind keyword = advance(p)->kind;
    DeclKind kind = DECL_PACKAGE;
    if (keyword == T_PARSER)
        kind = DECL_PARSER;
    else if (keyword == T_CONTROL)
        kind = DECL_CONTROL;
    Decl *block = parse_declared_name(p, kind, annotations);
    declare(p, block);
    enter_declaration(p, block);
    block->type_parameters = parse_type_parameters(p);
    if (kind == DECL_PACKAGE)
        block->constructor_parameters = parse_parameters(p);
    else
        block->parameters = parse_parameters(p);
    if (kind == DECL_PACKAGE || at(p, T_SEMICOLON))
        expect(p, T_SEMICOLON);
    else
        parse_block_body(p, block);
    leave_declaration(p);
    return block;
}
