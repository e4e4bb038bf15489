// Backward liveness analysis of a parser's graph, bit by bit, followed by the removal of dead writes.
//
// It needs to know which fields are read after the parser, and gives the uses of each bit on entry to each
// node. A graph without loops takes one pass in postorder, and any other is iterated to a fixed point.
#include "bit_liveness.h"
#include "pipefit/parde.h"

enum { BIT_LIVE = BIT_LIVE_OUT | BIT_COPIED | BIT_TESTED };

typedef struct {
    const BitLiveness *liveness;
    uint8_t *uses;
    uint8_t added;
} Marking;

static uint8_t *uses_of(const BitLiveness *liveness, uint8_t *uses, const Expr *bits) {
    const uint32_t first = liveness->first[bits->field->id];
    return first ? uses + first - 1 + bits->lo : NULL;
}

const uint8_t *uses_on_entry(const BitLiveness *liveness, const Node *node, const Field *field) {
    const uint32_t first = liveness->first[field->id];
    if (!first)
        return NULL;
    const uint8_t *uses = node ? liveness->on_entry[node->id] : liveness->at_end;
    return uses + first - 1;
}

static void mark_read(const Expr *expr, void *context) {
    const Marking *marking = context;
    if (expr->op != OP_FIELD)
        return;
    uint8_t *uses = uses_of(marking->liveness, marking->uses, expr);
    for (uint32_t i = 0; uses && i < expr->width; i++)
        uses[i] |= marking->added;
}

static void add_use(const BitLiveness *liveness, uint8_t *uses, const Expr *expr, uint8_t use) {
    Marking marking = {.liveness = liveness, .added = use};
    marking.uses = uses;
    expr_visit(expr, mark_read, &marking);
}

bool can_stop_unmatched(const BitLiveness *liveness, const Node *node) {
    return liveness->survives_errors && !node_has_default(node);
}

static void gather_successors(const BitLiveness *liveness, const Node *node, uint8_t *after) {
    if (can_stop_unmatched(liveness, node))
        memcpy(after, liveness->at_end, liveness->size);
    else
        memset(after, 0, liveness->size);
    const uint8_t *last = NULL;
    FOR_EACH (Edge, edge, node->edges) {
        const uint8_t *next = edge.next ? liveness->on_entry[edge.next->id] : liveness->at_end;
        for (uint32_t i = 0; next != last && i < liveness->size; i++)
            after[i] |= next[i];
        last = next;
    }
}

static void transfer_write(const BitLiveness *liveness, const Stmt *write, uint8_t *after, uint8_t *before) {
    const Expr *value = write->value;
    const uint8_t *uses = uses_of(liveness, after, write->target);
    uint8_t *source = value->op == OP_FIELD ? uses_of(liveness, before, value) : NULL;
    uint8_t any = 0;
    for (uint32_t i = 0; i < value->width; i++) {
        any |= uses[i];
        if (!source)
            continue;
        source[i] |= uses[i] & BIT_TESTED;
        if (uses[i] & (BIT_LIVE_OUT | BIT_COPIED))
            source[i] |= BIT_COPIED;
    }
    if (!source && any & BIT_LIVE)
        add_use(liveness, before, value, BIT_COPIED);
}

static void kill_target(const BitLiveness *liveness, const Stmt *write, uint8_t *before) {
    uint8_t *uses = uses_of(liveness, before, write->target);
    for (uint32_t i = 0; i < write->target->width; i++) {
        const bool is_one = write->value->op == OP_CONST && bits_test(write->value->value, i);
        const bool clobbers = uses[i] & BIT_LIVE_OUT && !is_one && !write->target->field->is_replaced;
        uses[i] &= BIT_CLOBBERED;
        if (clobbers)
            uses[i] |= BIT_CLOBBERED;
    }
}

// A deferred write leaves the field alone, but the parser's later reads see its value.
static void hide_target(const BitLiveness *liveness, const Stmt *original, uint8_t *before) {
    uint8_t *uses = uses_of(liveness, before, original->target);
    for (uint32_t i = 0; i < original->target->width; i++)
        uses[i] &= BIT_LIVE_OUT | BIT_CLOBBERED;
}

static void transfer_deferred(const BitLiveness *liveness, const Stmt *original, uint8_t *after,
                              uint8_t *before) {
    if (original->value->op != OP_FIELD)
        return;
    const uint8_t *uses = uses_of(liveness, after, original->target);
    uint8_t *source = uses_of(liveness, before, original->value);
    for (uint32_t i = 0; source && i < original->target->width; i++)
        source[i] |= uses[i] & (BIT_COPIED | BIT_TESTED);
}

// The transfer function of one node.
static void transfer_node(const BitLiveness *liveness, const Node *node, uint8_t *after, uint8_t *before) {
    gather_successors(liveness, node, after);
    memcpy(before, after, liveness->size);
    FOR_EACH (const Stmt *, write, node->writes)
        kill_target(liveness, write, before);
    FOR_EACH (const Stmt *, original, node->deferred_originals)
        hide_target(liveness, original, before);
    FOR_EACH (const Stmt *, original, node->deferred_originals)
        transfer_deferred(liveness, original, after, before);
    FOR_EACH (const Stmt *, write, node->writes)
        transfer_write(liveness, write, after, before);
    FOR_EACH (const Stmt *, call, node->calls) {
        const BitUse use = call->unit->spec->kind == EXTERN_CHECKSUM ? BIT_COPIED : BIT_TESTED;
        FOR_EACH (const Expr *, arg, call->args)
            add_use(liveness, before, arg, use);
    }
    FOR_EACH (Edge, edge, node->edges) {
        add_use(liveness, before, edge.set_key, BIT_TESTED);
        FOR_EACH (Literal, literal, edge.when)
            add_use(liveness, before, literal.variable, BIT_TESTED);
    }
}

static void number_targets(BitLiveness *liveness, StmtList writes, FieldList *fields) {
    FOR_EACH (const Stmt *, write, writes) {
        Field *field = write->target->field;
        if (liveness->first[field->id])
            continue;
        liveness->first[field->id] = liveness->size + 1;
        liveness->size += field->width;
        PUSH(*fields, field);
    }
}

static BitLiveness initial_liveness(const Parde *parde, Node *start) {
    BitLiveness liveness = {.nodes = graph_order(start),
                            .first = NEW_ARRAY(uint32_t, parde->pipe->fields.len)};
    FieldList fields = {0};
    FOR_EACH (const Node *, node, liveness.nodes) {
        number_targets(&liveness, node->writes, &fields);
        number_targets(&liveness, node->deferred_originals, &fields);
    }
    liveness.on_entry = NEW_ARRAY(uint8_t *, liveness.nodes.len);
    for (uint32_t i = 0; i < liveness.nodes.len; i++)
        liveness.on_entry[i] = NEW_ARRAY(uint8_t, liveness.size);
    liveness.survives_errors = survives_errors(parde);
    liveness.at_end = NEW_ARRAY(uint8_t, liveness.size);
    FOR_EACH (Field *, field, fields)
        if (is_marked(&parde->is_read, field))
            add_use(&liveness, liveness.at_end, expr_field(field), BIT_LIVE_OUT);
    return liveness;
}

static void solve(const BitLiveness *liveness) {
    uint8_t *after = NEW_ARRAY(uint8_t, liveness->size), *before = NEW_ARRAY(uint8_t, liveness->size);
    bool has_loop = false;
    FOR_EACH (const Node *, node, liveness->nodes)
        FOR_EACH (Edge, edge, node->edges)
            has_loop |= edge.next && edge.next->id <= node->id;
    for (bool changed = true; changed; changed &= has_loop) {
        changed = false;
        for (uint32_t i = liveness->nodes.len; i--;) {
            transfer_node(liveness, liveness->nodes.at[i], after, before);
            changed |= memcmp(liveness->on_entry[i], before, liveness->size) != 0;
            memcpy(liveness->on_entry[i], before, liveness->size);
        }
    }
}

static void drop_dead_writes(const BitLiveness *liveness, Node *node, uint8_t *after) {
    gather_successors(liveness, node, after);
    uint32_t kept = 0;
    FOR_EACH (Stmt *, write, node->writes) {
        const uint8_t *uses = uses_of(liveness, after, write->target);
        uint8_t any = 0;
        for (uint32_t i = 0; i < write->target->width; i++)
            any |= uses[i];
        if (any & BIT_LIVE)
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

BitLiveness find_bit_liveness(const Parde *parde, Node *start) {
    const BitLiveness liveness = initial_liveness(parde, start);
    solve(&liveness);
    uint8_t *after = NEW_ARRAY(uint8_t, liveness.size);
    FOR_EACH (Node *, node, liveness.nodes)
        drop_dead_writes(&liveness, node, after);
    if (drop_unread_sums(liveness.nodes))
        return find_bit_liveness(parde, start);
    return liveness;
}
