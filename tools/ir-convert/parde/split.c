// Splits a select that is too wide for the match registers into a decision tree.
//
// The node then tests only the byte that its first edge begins with. Each of its edges leads to a copy of the
// old node, whose cubes are the cofactors for that outcome. A copy that is still too wide is split in its
// turn.
#include "pending.h"

// Whether two bits can be loaded as one 16-bit word wherever they lie.
static bool are_close(const Expr *a, const Expr *b) {
    return a->op == b->op && a->field == b->field && a->lo / 8 == b->lo / 8;
}

static Cube part_near(Cube cube, const Expr *bit) {
    Cube part = {0};
    FOR_EACH (Literal, literal, cube)
        if (are_close(literal.variable, bit))
            PUSH(part, literal);
    return part;
}

// The node as it goes on from edge `first`, given what is known.
static Node *narrowed(const Node *node, uint32_t first, Cube known) {
    Node *rest = node_copy(node);
    rest->edges.len = 0;
    for (uint32_t i = first; i < node->edges.len && (!rest->edges.len || LAST(rest->edges).when.len); i++) {
        Edge edge = node->edges.at[i];
        if (!cubes_intersect(edge.when, known))
            continue;
        edge.when = cube_cofactor(edge.when, known);
        PUSH(rest->edges, edge);
    }
    return rest;
}

static bool is_covered(EdgeList edges, Cube cube) {
    FOR_EACH (Edge, edge, edges)
        if (cube_covers(edge.when, cube))
            return true;
    return false;
}

static bool is_changed_by(const Node *node, const Expr *bit) {
    FOR_EACH (const Stmt *, write, node->writes)
        if (expr_is_call(write->value, METHOD_GET) ||
            (bit->op == OP_FIELD && expr_overlaps(write->target, bit)))
            return true;
    return false;
}

// Moves the tests into a new node that starts at the first tested byte, so that the writes and the calls need
// not be copied. Gives that node, or the old one if the tests must come first.
static Node *separate_tests(Node *node, uint32_t window) {
    uint32_t first = node->advance;
    FOR_EACH (Edge, edge, node->edges)
        FOR_EACH (Literal, literal, edge.when) {
            if (is_changed_by(node, literal.variable))
                return node;
            if (literal.variable->op == OP_LOOKAHEAD)
                first = MIN(first, literal.variable->lo / 8);
        }
    if (!first || MAX(buffer_bytes_read(node->writes), buffer_bytes_read(node->calls)) > first + window)
        return node;
    Node *rest = MAKE(Node, .name = node->name, .pos = node->pos, .advance = node->advance - first);
    FOR_EACH (Edge, edge, node->edges) {
        PUSH(rest->edges, (Edge){.next = edge.next, .pos = edge.pos});
        FOR_EACH (Literal, literal, edge.when)
            PUSH(LAST(rest->edges).when,
                 bit_literal(moved_back(literal.variable, -(int32_t)first), literal.value));
    }
    node->advance = first;
    node->edges = (EdgeList){0};
    PUSH(node->edges, (Edge){.next = rest, .pos = node->pos});
    return rest;
}

static bool can_split(const Node *node) {
    if (!node->edges.len || !node->edges.at[0].when.len)
        return false;
    const Expr *bit = node->edges.at[0].when.at[0].variable;
    bool has_others = false;
    FOR_EACH (Edge, edge, node->edges) {
        if (edge.value_set)
            return false;
        FOR_EACH (Literal, literal, edge.when) {
            if (literal.variable->op == OP_CALL)
                return false;
            has_others |= !are_close(literal.variable, bit);
        }
    }
    return has_others;
}

bool split_select(Node *node, uint32_t window, bool keeps_unmatched) {
    if (!can_split(node))
        return false;
    node = separate_tests(node, window);
    if (node->deferred.len)
        return false;
    const Expr *bit = node->edges.at[0].when.at[0].variable;
    EdgeList edges = {0};
    FOR_EACH (Edge, edge, node->edges) {
        const Cube part = part_near(edge.when, bit);
        if (!is_covered(edges, part))
            PUSH(edges, (Edge){.when = part, .next = narrowed(node, edge_index, part), .pos = edge.pos});
    }
    // A packet that no case matches still has the node's bytes extracted.
    if (keeps_unmatched && !is_covered(edges, (Cube){0}))
        PUSH(edges, (Edge){.next = narrowed(node, node->edges.len, (Cube){0}), .pos = node->pos});
    *node = (Node){.name = node->name, .pos = node->pos, .edges = edges};
    return true;
}
