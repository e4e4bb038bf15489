// Refuses the uses of the parser counter's stack that the chip would get wrong. A depth-first search visits
// each node once for each depth of the stack at which it is reached.
#include "graph.h"

typedef struct {
    const Parde *parde;
    const Stmt *updating_push; // a push with update_with_top, if there is one
    Map seen;                  // by node and depth
} StackCheck;

static bool is_counter_call(const Stmt *call, Method method) {
    return call->unit->spec->kind == EXTERN_PARSER_COUNTER && call->method == method;
}

// The chip adds each value that is set or pushed to those that follow the top. The assembler takes it off
// again at the pop, but only that of one push.
static void check_updating_push(const StackCheck *check, const Stmt *call, uint32_t depth) {
    const Stmt *push = check->updating_push;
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

static void check_node(StackCheck *check, const Node *node, uint32_t depth) {
    if (!node)
        return;
    void **seen = map_slot(&check->seen, (uint32_t[]){node->id, depth}, 2 * sizeof depth);
    if (*seen)
        return;
    *seen = check;
    const uint32_t limit = check->parde->chip->parser->counter_stack;
    FOR_EACH (const Stmt *, call, node->calls) {
        if (check->updating_push)
            check_updating_push(check, call, depth);
        depth += is_counter_call(call, METHOD_PUSH);
        depth -= is_counter_call(call, METHOD_POP) && depth;
        if (depth > limit)
            diag_fatal(EXIT_PROGRAM, call->pos,
                       "the counter's stack holds %u values, and this may push one more; pop first", limit);
    }
    FOR_EACH (Edge, edge, node->edges)
        check_node(check, edge.next, depth);
}

void check_counter_stack(const Parde *parde, Node *start) {
    StackCheck check = {.parde = parde};
    const NodeList nodes = graph_order(start);
    FOR_EACH (const Node *, node, nodes)
        FOR_EACH (const Stmt *, call, node->calls)
            if (is_counter_call(call, METHOD_PUSH) && call->count)
                check.updating_push = call;
    check_node(&check, start, 0);
}
