// Backward liveness analysis of a parser's graph, bit by bit, followed by the removal of dead writes.
//
// It needs to know which fields are read after the parser, and gives the uses of each bit on entry to each
// node. A graph without loops takes one pass in postorder, and any other is iterated to a fixed point.
#include "flow.h"
#include "pipefit/parde.h"

enum { FATE_NEEDED = FATE_KEPT | FATE_COPIED | FATE_TESTED };

typedef struct {
    const Flow *flow;
    uint8_t *fates;
    uint8_t added;
} Marking;

static uint8_t *fates_of(const Flow *flow, uint8_t *fates, const Expr *bits) {
    const uint32_t first = flow->first[bits->field->id];
    return first ? fates + first - 1 + bits->lo : NULL;
}

const uint8_t *flow_fates(const Flow *flow, const Node *node, const Field *field) {
    const uint32_t first = flow->first[field->id];
    if (!first)
        return NULL;
    const uint8_t *fates = node ? flow->on_entry[node->id] : flow->at_end;
    return fates + first - 1;
}

static void mark_read(const Expr *expr, void *context) {
    const Marking *marking = context;
    if (expr->op != OP_FIELD)
        return;
    uint8_t *fates = fates_of(marking->flow, marking->fates, expr);
    for (uint32_t i = 0; fates && i < expr->width; i++)
        fates[i] |= marking->added;
}

static void add_fate(const Flow *flow, uint8_t *fates, const Expr *expr, uint8_t fate) {
    Marking marking = {.flow = flow, .added = fate};
    marking.fates = fates;
    expr_visit(expr, mark_read, &marking);
}

bool can_stop_unmatched(const Flow *flow, const Node *node) {
    return flow->survives_errors && !node_has_default(node);
}

static void gather_successors(const Flow *flow, const Node *node, uint8_t *after) {
    if (can_stop_unmatched(flow, node))
        memcpy(after, flow->at_end, flow->size);
    else
        memset(after, 0, flow->size);
    const uint8_t *last = NULL;
    FOR_EACH (Edge, edge, node->edges) {
        const uint8_t *next = edge.next ? flow->on_entry[edge.next->id] : flow->at_end;
        for (uint32_t i = 0; next != last && i < flow->size; i++)
            after[i] |= next[i];
        last = next;
    }
}

static void pass_write(const Flow *flow, const Stmt *write, uint8_t *after, uint8_t *before) {
    const Expr *value = write->value;
    const uint8_t *fates = fates_of(flow, after, write->target);
    uint8_t *source = value->op == OP_FIELD ? fates_of(flow, before, value) : NULL;
    uint8_t any = 0;
    for (uint32_t i = 0; i < value->width; i++) {
        any |= fates[i];
        if (!source)
            continue;
        source[i] |= fates[i] & FATE_TESTED;
        if (fates[i] & (FATE_KEPT | FATE_COPIED))
            source[i] |= FATE_COPIED;
    }
    if (!source && any & FATE_NEEDED)
        add_fate(flow, before, value, FATE_COPIED);
}

static void kill_target(const Flow *flow, const Stmt *write, uint8_t *before) {
    uint8_t *fates = fates_of(flow, before, write->target);
    for (uint32_t i = 0; i < write->target->width; i++) {
        const bool is_one = write->value->op == OP_CONST && bits_test(write->value->value, i);
        const bool clobbers = fates[i] & FATE_KEPT && !is_one && !write->target->field->is_replaced;
        fates[i] &= FATE_CLOBBERED;
        if (clobbers)
            fates[i] |= FATE_CLOBBERED;
    }
}

// A deferred write leaves the field alone, but the parser's later reads see its value.
static void hide_target(const Flow *flow, const Stmt *shadow, uint8_t *before) {
    uint8_t *fates = fates_of(flow, before, shadow->target);
    for (uint32_t i = 0; i < shadow->target->width; i++)
        fates[i] &= FATE_KEPT | FATE_CLOBBERED;
}

static void pass_shadow(const Flow *flow, const Stmt *shadow, uint8_t *after, uint8_t *before) {
    if (shadow->value->op != OP_FIELD)
        return;
    const uint8_t *fates = fates_of(flow, after, shadow->target);
    uint8_t *source = fates_of(flow, before, shadow->value);
    for (uint32_t i = 0; source && i < shadow->target->width; i++)
        source[i] |= fates[i] & (FATE_COPIED | FATE_TESTED);
}

// The transfer function of one node.
static void pass_node(const Flow *flow, const Node *node, uint8_t *after, uint8_t *before) {
    gather_successors(flow, node, after);
    memcpy(before, after, flow->size);
    FOR_EACH (const Stmt *, write, node->writes)
        kill_target(flow, write, before);
    FOR_EACH (const Stmt *, shadow, node->shadows)
        hide_target(flow, shadow, before);
    FOR_EACH (const Stmt *, shadow, node->shadows)
        pass_shadow(flow, shadow, after, before);
    FOR_EACH (const Stmt *, write, node->writes)
        pass_write(flow, write, after, before);
    FOR_EACH (const Stmt *, call, node->calls) {
        const Fate use = call->unit->spec->kind == EXTERN_CHECKSUM ? FATE_COPIED : FATE_TESTED;
        FOR_EACH (const Expr *, arg, call->args)
            add_fate(flow, before, arg, use);
    }
    FOR_EACH (Edge, edge, node->edges) {
        add_fate(flow, before, edge.set_key, FATE_TESTED);
        FOR_EACH (Literal, literal, edge.when)
            add_fate(flow, before, literal.variable, FATE_TESTED);
    }
}

static void number_targets(Flow *flow, StmtList writes, FieldList *fields) {
    FOR_EACH (const Stmt *, write, writes) {
        Field *field = write->target->field;
        if (flow->first[field->id])
            continue;
        flow->first[field->id] = flow->size + 1;
        flow->size += field->width;
        PUSH(*fields, field);
    }
}

static Flow empty_flow(const Parde *parde, Node *start) {
    Flow flow = {.nodes = graph_order(start), .first = NEW_ARRAY(uint32_t, parde->pipe->fields.len)};
    FieldList fields = {0};
    FOR_EACH (const Node *, node, flow.nodes) {
        number_targets(&flow, node->writes, &fields);
        number_targets(&flow, node->shadows, &fields);
    }
    flow.on_entry = NEW_ARRAY(uint8_t *, flow.nodes.len);
    for (uint32_t i = 0; i < flow.nodes.len; i++)
        flow.on_entry[i] = NEW_ARRAY(uint8_t, flow.size);
    flow.survives_errors = survives_errors(parde);
    flow.at_end = NEW_ARRAY(uint8_t, flow.size);
    FOR_EACH (Field *, field, fields)
        if (is_marked(&parde->is_read, field))
            add_fate(&flow, flow.at_end, expr_field(field), FATE_KEPT);
    return flow;
}

static void solve(const Flow *flow) {
    uint8_t *after = NEW_ARRAY(uint8_t, flow->size), *before = NEW_ARRAY(uint8_t, flow->size);
    bool has_loop = false;
    FOR_EACH (const Node *, node, flow->nodes)
        FOR_EACH (Edge, edge, node->edges)
            has_loop |= edge.next && edge.next->id <= node->id;
    for (bool changed = true; changed; changed &= has_loop) {
        changed = false;
        for (uint32_t i = flow->nodes.len; i--;) {
            pass_node(flow, flow->nodes.at[i], after, before);
            changed |= memcmp(flow->on_entry[i], before, flow->size) != 0;
            memcpy(flow->on_entry[i], before, flow->size);
        }
    }
}

static void drop_dead_writes(const Flow *flow, Node *node, uint8_t *after) {
    gather_successors(flow, node, after);
    uint32_t kept = 0;
    FOR_EACH (Stmt *, write, node->writes) {
        const uint8_t *fates = fates_of(flow, after, write->target);
        uint8_t any = 0;
        for (uint32_t i = 0; i < write->target->width; i++)
            any |= fates[i];
        if (any & FATE_NEEDED)
            node->writes.at[kept++] = write;
    }
    node->writes.len = kept;
}

static void note_result(const Expr *expr, void *units) {
    if (expr->op == OP_CALL)
        mark(units, expr->unit);
}

static bool drop_unread_sums(NodeList nodes) {
    Map is_read = {0};
    FOR_EACH (const Node *, node, nodes)
        FOR_EACH (const Stmt *, write, node->writes)
            expr_visit(write->value, note_result, &is_read);
    bool changed = false;
    FOR_EACH (Node *, node, nodes)
        for (uint32_t i = node->calls.len; i--;) {
            const Extern *unit = node->calls.at[i]->unit;
            if (unit->spec->kind == EXTERN_CHECKSUM && !is_marked(&is_read, unit)) {
                REMOVE_AT(node->calls, i);
                changed = true;
            }
        }
    return changed;
}

Flow analyse_flow(const Parde *parde, Node *start) {
    const Flow flow = empty_flow(parde, start);
    solve(&flow);
    uint8_t *after = NEW_ARRAY(uint8_t, flow.size);
    FOR_EACH (Node *, node, flow.nodes)
        drop_dead_writes(&flow, node, after);
    if (drop_unread_sums(flow.nodes))
        return analyse_flow(parde, start);
    return flow;
}
