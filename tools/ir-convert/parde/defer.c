// Moves the writes that the parser cannot do into a prologue of the control.
//
// The parser saves the packet bits that such a write needs, and sets a flag to say that the packet passed its
// node. The prologue does the write if the flag is set. Later writes that conflict with a deferred one are
// deferred too, which keeps their order.
#include "bit_liveness.h"

typedef struct {
    Parde *parde;
    Node *node;
    Pos pos;
    const Expr *target;
} Capture;

static void reach(const Node *node, Map *seen, NodeList *reached) {
    FOR_EACH (Edge, edge, node->edges)
        if (edge.next && !is_marked(seen, edge.next)) {
            mark(seen, edge.next);
            PUSH(*reached, edge.next);
            reach(edge.next, seen, reached);
        }
}

static bool leads_to(const Node *first, const Node *second) {
    Map seen = {0};
    reach(first, &seen, &(NodeList){0});
    return first == second || is_marked(&seen, second);
}

// Whether no packet that passes the node passes any of the others.
static bool excludes_all(const Node *node, NodeList others) {
    FOR_EACH (const Node *, other, others)
        if (leads_to(node, other) || leads_to(other, node))
            return false;
    return true;
}

typedef struct {
    Field *field;
    NodeList nodes;
} SavedBits;

// The field that saves these bits. Mutually exclusive nodes share one for each target.
static Field *field_to_save_in(const Capture *capture, const Expr *bits) {
    const uint32_t key[] = {capture->target->field->id, capture->target->lo, bits->width, bits->op,
                            bits->lo % 8};
    SavedBits **saved = (SavedBits **)map_slot(&capture->parde->captures, key, sizeof key);
    if (!*saved || !excludes_all(capture->node, (*saved)->nodes))
        *saved = MAKE(SavedBits, .field = add_field(capture->parde, FIELD_METADATA, "$parsed", bits->width,
                                                    capture->pos));
    PUSH((*saved)->nodes, capture->node);
    return (*saved)->field;
}

static Expr *capture_leaf(Expr *expr, void *context) {
    const Capture *capture = context;
    if (expr->op == OP_FIELD)
        mark(&capture->parde->is_read, expr->field);
    if (expr->op != OP_LOOKAHEAD && expr->op != OP_CALL)
        return expr;
    if (expr->op == OP_CALL && expr->unit->spec->kind != EXTERN_CHECKSUM)
        diag_fatal(EXIT_PROGRAM, capture->pos, "a parser can use %s.%s only in a select", expr->unit->name,
                   Method_name(expr->method));
    Field *saved = field_to_save_in(capture, expr);
    mark(&capture->parde->is_read, saved);
    PUSH(capture->node->writes, stmt_assign(capture->pos, expr_field(saved), expr));
    return expr_field(saved);
}

static void collect_fields(const Expr *expr, void *bits) {
    if (expr->op == OP_FIELD)
        PUSH(*(ExprList *)bits, (Expr *)expr);
}

static ExprList bits_touched(const Stmt *write) {
    ExprList bits = {0};
    PUSH(bits, write->target);
    expr_visit(write->value, collect_fields, &bits);
    return bits;
}

static bool overlaps_any(const Expr *bits, ExprList others) {
    FOR_EACH (const Expr *, other, others)
        if (expr_overlaps(bits, other))
            return true;
    return false;
}

static void defer_write(Parde *parde, Node *node, Stmt *write);

// The control starts with what the parser left, so later writes to these bits must wait for it too.
static void defer_conflicts(Parde *parde, Node *node, ExprList touched, bool spares_zeros) {
    const StmtList writes = {arena_copy(node->writes.at, node->writes.len * sizeof(Stmt *)), node->writes.len,
                             0};
    FOR_EACH (Stmt *, write, writes)
        if (overlaps_any(write->target, touched) && CONTAINS(node->writes, write) &&
            !(spares_zeros && expr_is_number(write->value, 0) && !write->target->field->is_intrinsic))
            defer_write(parde, node, write);
}

static void defer_write(Parde *parde, Node *node, Stmt *write) {
    NodeList later = {0};
    reach(node, &(Map){0}, &later);
    if (CONTAINS(later, node))
        diag_fatal(
            EXIT_PROGRAM, write->pos,
            "the parser cannot write %s like this in a loop: it only ORs whole bytes of the packet, or "
            "constants, into fields that start as zero; use a header stack",
            write->target->field->name);
    REMOVE_AT(node->writes, (uint32_t)INDEX_OF(node->writes, write));
    PUSH(node->deferred_originals, write);
    const ExprList touched = bits_touched(write);
    Capture capture = {parde, node, write->pos, write->target};
    PUSH(node->deferred,
         stmt_assign(write->pos, write->target, expr_rewrite(write->value, capture_leaf, &capture)));
    if (!node->flag && node->id) {
        node->flag = add_field(parde, FIELD_METADATA, "$reached", 1, node->pos);
        mark(&parde->is_read, node->flag);
        PUSH(node->writes, stmt_assign(node->pos, expr_field(node->flag), expr_number(1, 1)));
    }
    defer_conflicts(parde, node, touched, false);
    FOR_EACH (Node *, next, later)
        defer_conflicts(parde, next, touched, false);
}

void defer_writes(Parde *parde, NodeList nodes, ExprList bits) {
    FOR_EACH (Node *, node, nodes)
        defer_conflicts(parde, node, bits, true);
}

// Sequentialises a parallel copy: a value that an earlier write would change goes through a temporary.
static StmtList in_sequence(const Parde *parde, StmtList writes) {
    ExprList targets = {0};
    StmtList first = {0}, second = {0};
    FOR_EACH (Stmt *, write, writes) {
        ExprList sources = {0};
        expr_visit(write->value, collect_fields, &sources);
        Expr *value = write->value;
        FOR_EACH (const Expr *, source, sources)
            if (value == write->value && overlaps_any(source, targets)) {
                value = expr_field(add_field(parde, FIELD_TEMPORARY, "$old", value->width, write->pos));
                PUSH(first, stmt_assign(write->pos, value, write->value));
            }
        PUSH(second, stmt_assign(write->pos, write->target, value));
        PUSH(targets, write->target);
    }
    APPEND(first, second);
    return first;
}

// Nodes that exclude each other make one chain of tests, so that their writes can share a stage.
void add_prologue(Parde *parde, NodeList nodes) {
    NodeList chained = {0};
    StmtList *end = &parde->prologue;
    FOR_EACH (Node *, node, nodes) {
        if (!node->deferred.len)
            continue;
        const StmtList body = in_sequence(parde, node->deferred);
        if (!node->flag || !excludes_all(node, chained)) {
            chained.len = 0;
            end = &parde->prologue;
        }
        if (!node->flag) {
            APPEND(*end, body);
            continue;
        }
        PUSH(*end, stmt_if(node->pos, expr_field(node->flag), body, (StmtList){0}));
        PUSH(chained, node);
        end = &LAST(*end)->otherwise;
    }
}
