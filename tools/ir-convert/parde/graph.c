// What the passes over a parser's graph share.
#include "graph.h"

static void visit_node(Node *node, Map *seen, NodeList *finished) {
    if (!node || is_marked(seen, node))
        return;
    mark(seen, node);
    for (uint32_t i = node->edges.len; i--;)
        visit_node(node->edges.at[i].next, seen, finished);
    PUSH(*finished, node);
}

NodeList graph_order(Node *start) {
    NodeList finished = {0}, order = {0};
    visit_node(start, &(Map){0}, &finished);
    for (uint32_t i = finished.len; i--;)
        ADD_TO_POOL(order, finished.at[i]);
    return order;
}

NodeList all_nodes(const Parde *parde) {
    NodeList nodes = {0};
    FOR_EACH (Node *, start, parde->starts)
        APPEND(nodes, graph_order(start));
    return nodes;
}

Node *node_copy(const Node *node) {
    Node *copy = MAKE(Node, .name = node->name, .pos = node->pos, .calls = stmts_clone(node->calls),
                      .writes = stmts_clone(node->writes), .advance = node->advance);
    APPEND(copy->edges, node->edges);
    return copy;
}

bool node_writes(const Node *node, const Field *field) {
    FOR_EACH (const Stmt *, write, node->writes)
        if (write->target->field == field)
            return true;
    return false;
}

Expr *lookahead(uint32_t lo, uint32_t width) {
    return MAKE(Expr, .op = OP_LOOKAHEAD, .lo = lo, .width = width);
}

uint32_t header_bits(const Header *header) {
    uint32_t count = 0;
    FOR_EACH (const Field *, field, header->fields)
        count += field->width;
    return count;
}

uint32_t bits_below_in_header(const Field *field) {
    uint32_t count = 0;
    for (uint32_t i = field->header->fields.len; i-- && field->header->fields.at[i] != field;)
        count += field->header->fields.at[i]->width;
    return count;
}

Field *intrinsic_field(const Parde *parde, const char *name, uint32_t width) {
    const Thread *thread = parde->thread;
    Field *field = pipe_find_field(parde->pipe, thread->gress, name);
    if (field)
        return field;
    ADD_TO_POOL(parde->pipe->fields, MAKE(Field, .name = name, .width = width, .gress = thread->gress,
                                          .pos = thread->pos, .is_intrinsic = true));
    return LAST(parde->pipe->fields);
}

Field *add_field(const Parde *parde, FieldKind kind, const char *stem, uint32_t width, Pos pos) {
    return pipe_add_field(parde->pipe, parde->thread->gress, kind, stem, width, pos);
}
