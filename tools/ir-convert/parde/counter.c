// Refuses the uses of the parser counter's stack that the chip would get wrong. A depth-first search visits
// each node once for each depth of the stack at which it is reached.
#include "graph.h"

typedef struct {
    const Parde *parde;
    const Stmt *follower; // a push with update_with_top, if there is one
    Map seen;             // by node and depth
} Walk;

static bool is_counter_call(const Stmt *call, Method method) {
    return call->unit->spec->kind == EXTERN_PARSER_COUNTER && call->method == method;
}

// The chip adds each value that is set or pushed to those that follow the top. The assembler takes it off
// again at the pop, but only that of one push.
static void check_follower(const Walk *walk, const Stmt *call, uint32_t depth) {
    const Stmt *push = walk->follower;
    const bool is_other_push =
        is_counter_call(call, METHOD_PUSH) &&
        (depth || call->pos.line != push->pos.line || call->pos.column != push->pos.column);
    const Method forbidden = depth ? METHOD_SET : METHOD_POP;
    if (is_other_push || is_counter_call(call, forbidden))
        diag_fatal(EXIT_PROGRAM, call->pos,
                   "the push on line %u has update_with_top, and the chip gets that right only if it is the "
                   "parser's one push, every pop undoes it, and the counter is not set in between",
                   push->pos.line);
}

static void walk_node(Walk *walk, const Node *node, uint32_t depth) {
    if (!node)
        return;
    void **seen = map_slot(&walk->seen, (uint32_t[]){node->id, depth}, 2 * sizeof depth);
    if (*seen)
        return;
    *seen = walk;
    const uint32_t limit = walk->parde->chip->parser->counter_stack;
    FOR_EACH (const Stmt *, call, node->calls) {
        if (walk->follower)
            check_follower(walk, call, depth);
        depth += is_counter_call(call, METHOD_PUSH);
        depth -= is_counter_call(call, METHOD_POP) && depth;
        if (depth > limit)
            diag_fatal(EXIT_PROGRAM, call->pos,
                       "the counter's stack holds %u values, and this may push one more; pop first", limit);
    }
    FOR_EACH (Edge, edge, node->edges)
        walk_node(walk, edge.next, depth);
}

void check_counter_stack(const Parde *parde, Node *start) {
    Walk walk = {.parde = parde};
    const NodeList nodes = graph_order(start);
    FOR_EACH (const Node *, node, nodes)
        FOR_EACH (const Stmt *, call, node->calls)
            if (is_counter_call(call, METHOD_PUSH) && call->count)
                walk.follower = call;
    walk_node(&walk, start, 0);
}
