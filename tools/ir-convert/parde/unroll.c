// Unrolls a parser by symbolic execution, specialising each state for the constants with which it is reached.
//
// It needs a parser at `midend`, and gives a graph with one node for each state and set of live constants.
// Since a stack's next index is such a constant, loops over stacks unroll and the stacks vanish. A state that
// has only one way in is merged with its predecessor. statements.c executes the statements, and branches.c
// makes the edges.
#include "unroll.h"

typedef struct Unroller {
    FieldLiveness liveness;
    uint32_t *predecessors; // by a state's ID
    Map nodes;              // by point and constants
    LIST_OF(Run *) runs;
} Unroller;

// The value with all but its constant bits forgotten.
static Expr *constant_bits(Field *field, Expr *value) {
    const ExprList parts = expr_parts(value);
    uint32_t lo = field->width;
    FOR_EACH (const Expr *, part, parts) {
        lo -= part->width;
        if (part->op != OP_CONST)
            parts.at[part_index] = expr_field_slice(field, lo, part->width);
    }
    return expr_concat(parts);
}

static const char *describe(const Run *run) {
    return text_format("%u %u %u %s %s", run->at.state->id, run->at.stmt, run->cursor,
                       run->at.length ? bits_text(run->at.length->value) : "", values_text(&run->values));
}

// Liveness is known only on entry to a state. In the middle of one, every field counts as live.
static bool is_live_at(const FieldLiveness *liveness, Point point, uint32_t place) {
    return point.stmt || point.length || liveness->on_entry[point.state->id][place];
}

Node *run_continue(const Run *run, Point point) {
    if (!point.state)
        return NULL;
    Unroller *unroller = run->unroller;
    Run *next = MAKE(Run, .unroller = unroller, .at = point, .cursor = run->cursor % 8);
    FOR_EACH (Field *, field, unroller->liveness.fields)
        if (is_live_at(&unroller->liveness, point, field_index))
            values_set(&next->values, expr_field(field),
                       constant_bits(field, values_get(&run->values, field)));
    const char *description = describe(next);
    Node *known = map_get(&unroller->nodes, description);
    if (known)
        return known;
    if (unroller->runs.len > MAX_NODES)
        diag_fatal(EXIT_PROGRAM, point.state->pos,
                   "state %s is reached with too many different values of the variables that the parser "
                   "reads; count a loop with a ParserCounter",
                   point.state->name);
    next->node = MAKE(Node, .name = point.state->name, .pos = point.state->pos);
    map_put(&unroller->nodes, description, next->node);
    PUSH(unroller->runs, next);
    return next->node;
}

// False if the node ends here.
static bool step(Run *run) {
    const Stmt *stmt = run->at.state->body.at[run->at.stmt];
    if (needs_new_node(run, stmt)) {
        PUSH(run->node->edges, (Edge){.next = run_continue(run, run->at), .pos = stmt->pos});
        return false;
    }
    if (stmt->kind == STMT_VERIFY) {
        branch_on_verify(run, stmt);
        return false;
    }
    const bool has_length = stmt->value && (stmt->kind == STMT_EXTRACT || stmt->kind == STMT_ADVANCE);
    const Expr *length = NULL;
    if (has_length)
        length = run->at.length ? run->at.length : run_read(run, stmt->value);
    if (length && length->op != OP_CONST) {
        branch_on_length(run, stmt);
        return false;
    }
    run_statement(run, stmt, length);
    run->at = (Point){run->at.state, run->at.stmt + 1, NULL};
    return !run->has_failed;
}

// The state that always follows this one and no other, or NULL.
static const State *only_successor(const Run *run) {
    const TransitionList transitions = run->at.state->transitions;
    if (!transitions.len || transitions.at[0]->patterns.len || transitions.at[0]->value_set)
        return NULL;
    const State *next = transitions.at[0]->next;
    return next && run->unroller->predecessors[next->id] == 1 ? next : NULL;
}

static void run_states(Run *run) {
    for (;;) {
        while (run->at.stmt < run->at.state->body.len)
            if (!step(run))
                return;
        const State *next = only_successor(run);
        if (!next)
            break;
        run_close_sums(run);
        run->at = (Point){.state = next};
    }
    branch_on_select(run);
}

static void finish_node(Run *run) {
    Node *node = run->node;
    run_close_sums(run);
    if (run->has_failed) {
        node->edges.len = 0;
        PUSH(node->edges, (Edge){.pos = node->pos});
    }
    FOR_EACH (Field *, field, run->values.fields) {
        const Stmt *writer = map_get_by_address(&run->written, field);
        if (writer)
            APPEND(node->writes,
                   split_assignment(writer->pos, expr_field(field), values_get(&run->values, field)));
    }
    // The last cases need no test if they lead where the default does.
    while (node->edges.len > 1 && node_has_default(node)) {
        const Edge before = node->edges.at[node->edges.len - 2];
        if (before.value_set || before.next != LAST(node->edges).next)
            break;
        REMOVE_AT(node->edges, node->edges.len - 2);
    }
    node->advance = run->cursor / 8;
    FOR_EACH (Edge, edge, node->edges)
        if (!edge.next && run->cursor % 8)
            diag_fatal(EXIT_PROGRAM, run->at.state->pos,
                       "the parser stops %u bits into a byte in state %s; it must consume whole bytes",
                       run->cursor % 8, run->at.state->name);
}

Node *unroll_parser(Parde *parde, const Parser *parser) {
    Unroller unroller = {.liveness = find_field_liveness(parde->pipe, parser),
                         .predecessors = NEW_ARRAY(uint32_t, parde->pipe->states.len)};
    unroller.predecessors[parser->start->id]++;
    FOR_EACH (const State *, state, parser->states)
        FOR_EACH (const Transition *, transition, state->transitions)
            if (transition->next)
                unroller.predecessors[transition->next->id]++;
    Run before = {.unroller = &unroller};
    FOR_EACH (Field *, field, unroller.liveness.fields)
        if (parser_output(field) == PARSER_OUTPUT_NONE)
            values_set(&before.values, expr_field(field), expr_number(field->width, 0));
    Node *start = run_continue(&before, (Point){.state = parser->start});
    FOR_EACH (Run *, run, unroller.runs) {
        run_states(run);
        finish_node(run);
    }
    return start;
}
