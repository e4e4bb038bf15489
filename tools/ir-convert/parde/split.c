// Has a select that is too wide for the match registers decide a little at a time.
#include "graph.h"

// Whether two bits can be loaded as one 16-bit word wherever they lie.
static bool are_close(const Expr *a, const Expr *b) {
    return a->op == b->op && a->field == b->field && a->lo / 8 == b->lo / 8;
}

static Cube part_near(Cube cube, const Expr *bit) {
    Cube part = {0};
    FOR_EACH (Literal, literal, cube)
        if (are_close(literal.bit, bit))
            PUSH(part, literal);
    return part;
}

// What is left of a cube once `known` holds. False if it cannot match then.
static bool remainder_of(Cube cube, Cube known, Cube *rest) {
    FOR_EACH (Literal, literal, cube) {
        const Literal *same = NULL;
        FOR_EACH (Literal, fact, known)
            if (expr_equal(fact.bit, literal.bit))
                same = &known.at[fact_index];
        if (same && same->value != literal.value)
            return false;
        if (!same)
            PUSH(*rest, literal);
    }
    return true;
}

// The node as it goes on from edge `first`, given what is known.
static Node *narrowed(const Node *node, uint32_t first, Cube known) {
    Node *rest = node_copy(node);
    rest->edges.len = 0;
    for (uint32_t i = first; i < node->edges.len && (!rest->edges.len || LAST(rest->edges).when.len); i++) {
        Edge edge = node->edges.at[i];
        edge.when = (Cube){0};
        if (remainder_of(node->edges.at[i].when, known, &edge.when))
            PUSH(rest->edges, edge);
    }
    return rest;
}

static bool is_covered(EdgeList edges, Cube cube) {
    FOR_EACH (Edge, edge, edges) {
        Cube rest = {0};
        if (remainder_of(edge.when, cube, &rest) && !rest.len)
            return true;
    }
    return false;
}

bool split_select(Node *node) {
    if (!node->edges.len || !node->edges.at[0].when.len || node->deferred.len)
        return false;
    const Expr *bit = node->edges.at[0].when.at[0].bit;
    bool has_others = false;
    FOR_EACH (Edge, edge, node->edges) {
        if (edge.value_set)
            return false;
        FOR_EACH (Literal, literal, edge.when) {
            if (literal.bit->op == OP_CALL)
                return false;
            has_others |= !are_close(literal.bit, bit);
        }
    }
    if (!has_others)
        return false;
    EdgeList edges = {0};
    FOR_EACH (Edge, edge, node->edges) {
        const Cube part = part_near(edge.when, bit);
        if (!is_covered(edges, part))
            PUSH(edges, (Edge){.when = part, .next = narrowed(node, edge_index, part), .pos = edge.pos});
    }
    *node = (Node){.name = node->name, .pos = node->pos, .edges = edges};
    return true;
}
