// Parsers. Each application of a sub-parser gets its own copy of the states that it can reach.
#include "lower.h"

typedef struct {
    Map states; // by the address of their declarations
    DeclList pending;
    State *accept; // NULL in the top parser
} Graph;

static State *state_for(Graph *graph, Decl *decl) {
    State *state = map_get_by_address(&graph->states, decl);
    if (state)
        return state;
    state = state_new(local_name(decl->name->text), decl->pos);
    state->annotations = lower_annotations(decl->annotations);
    map_put_by_address(&graph->states, decl, state);
    PUSH(graph->pending, decl);
    return state;
}

static Transition *lower_case(Graph *graph, const AstCase *branch, ValueList keys) {
    const AstExpr *target = branch->target, *first = branch->keys.len ? branch->keys.at[0] : NULL;
    Transition *transition = MAKE(Transition, .pos = branch->pos);
    if (first && first->type && first->type->kind == P4_SET)
        transition->value_set = use_extern(evaluate_ast(first)->instance, first->pos);
    else if (first && (first->kind != AST_DONT_CARE || branch->keys.len > 1))
        transition->patterns = lower_key_sets(branch->keys, keys);
    if (transition->value_set && transition->value_set->api)
        transition->value_set->api->calls++;
    if (target->decl)
        transition->next = state_for(graph, target->decl);
    else if (name_is(target->name, "accept"))
        transition->next = graph->accept;
    else
        transition->end = END_REJECT;
    return transition;
}

static ValueList select_keys(const AstTransition *transition) {
    enum { INTEGER_KEY_BITS = 64 };
    const ValueList keys = evaluate_in_order(transition->keys);
    FOR_EACH (const Value *, key, keys)
        keys.at[key_index] = value_as(key, type_bits(INTEGER_KEY_BITS, false));
    return keys;
}

static void lower_state(Graph *graph, const Decl *decl) {
    const Cursor outer = here;
    StmtList body = {0};
    here.out = &body;
    here.frame = frame_new(here.frame, NULL);
    State *first = map_get_by_address(&graph->states, decl);
    bound_loop(first);
    lower_statement(decl->body);
    const AstTransition *transition = terminates_parsing(first) ? NULL : decl->transition;
    ValueList keys = {0};
    lowering.pos = decl->pos;
    if (transition) {
        lowering.pos = transition->pos;
        keys = select_keys(transition);
    }
    ExprList key_bits = {0};
    FOR_EACH (const Value *, key, keys)
        APPEND(key_bits, value_data(key));
    force_shift(first, key_bits);
    State *last = fill_state(first, body);
    APPEND(last->keys, key_bits);
    for (uint32_t i = 0; transition && i < transition->cases.len; i++)
        PUSH(last->transitions, lower_case(graph, transition->cases.at[i], keys));
    if (!transition)
        PUSH(last->transitions, MAKE(Transition, .end = END_REJECT, .pos = decl->pos));
    here = outer;
}

static State *lower_states(const Instance *block, State *accept) {
    Graph graph = {.accept = accept};
    State *start = state_for(&graph, decl_member_called(block->type->decl, "start"));
    FOR_EACH (const Decl *, decl, graph.pending)
        lower_state(&graph, decl);
    return start;
}

void inline_parser(Instance *block) {
    State *accept = state_new(local_name("accept"), lowering.pos);
    emit(subparser_call(lower_states(block, accept), accept));
}

static bool can_end(const Parser *parser) {
    FOR_EACH (const State *, state, parser->states)
        FOR_EACH (const Transition *, transition, state->transitions)
            if (!transition->next)
                return true;
    return false;
}

Parser *lower_parser(Instance *block, const char *name) {
    const Decl *decl = block->type->decl;
    Parser *parser = lowering.parser =
        MAKE(Parser, .name = name, .pos = decl->pos, .annotations = lower_annotations(decl->annotations));
    lowering.state_names = (Map){0};
    StmtList *const outer = here.out, first = {0};
    here.out = &first;
    enter_block(block);
    // Nothing is valid yet, and a parser with nothing else to do needs no state before `start`.
    StmtList initialisers = {0};
    FOR_EACH (Stmt *, stmt, first)
        if (stmt->kind != STMT_ASSIGN || !stmt->count)
            PUSH(initialisers, stmt);
    here.out = outer;
    if (initialisers.len) {
        parser->start = state_new("$entry", decl->pos);
        State *start = lower_states(block, NULL);
        State *last = fill_state(parser->start, initialisers);
        PUSH(last->transitions, MAKE(Transition, .next = start, .pos = decl->pos));
    } else {
        parser->start = lower_states(block, NULL);
    }
    if (!can_end(parser))
        diag_warning(decl->pos, "unreachable",
                     "the parser '%s' never ends: none of its states leads to accept or reject",
                     decl->name->text);
    drop_needless_invalidations(parser);
    return parser;
}
