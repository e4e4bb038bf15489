// Which thread owns a container, and what each kind of container can serve.
#include "pipefit/chip.h"
#include "pipefit/stmt.h"
#include "uses.h"

typedef enum { SHARED_CONTAINER, SHARED_DEPARSER_GROUP, SHARED_COLLECTION, SHARED_PARSER_CELL } Shared;

typedef struct {
    Checker *checker;
    Map owners; // a Slice, by what it claims
} Owners;

static bool is_egress(const Slice *slice) {
    return slice->field->gress == GRESS_EGRESS;
}

static void claim(Owners *owners, const Slice *slice, Shared shared, uint32_t number) {
    static const struct {
        const char *rule, *what;
    } KINDS[] = {
        [SHARED_CONTAINER] = {"container-owner", "container"},
        [SHARED_DEPARSER_GROUP] = {"deparser-group", "deparser group"},
        [SHARED_COLLECTION] = {"deparser-group", "tagalong collection"},
        [SHARED_PARSER_CELL] = {"parser-cell-owner", "parser cell"},
    };
    const uint32_t key[] = {shared, number};
    void **slot = map_slot(&owners->owners, key, sizeof key);
    const Slice *owner = *slot;
    if (!owner)
        *slot = CLONE(Slice, slice);
    else if (is_egress(owner) != is_egress(slice))
        breach(owners->checker, slice->field->pos, KINDS[shared].rule, "%s in %s and %s in %s share a %s",
               field_full_name(owner->field), container_name(owner->container), field_full_name(slice->field),
               container_name(slice->container), KINDS[shared].what);
}

static const ChipContainers *pool_of(const Checker *checker, Container container) {
    return chip_containers(checker->chip, container_kind(container), container_width(container));
}

static Container first_of_run(Container container, uint32_t length) {
    return container_of(container_kind(container), container_width(container),
                        container_number(container) / length * length);
}

static void claim_slice(Owners *owners, const Slice *slice) {
    Checker *checker = owners->checker;
    claim(owners, slice, SHARED_CONTAINER, slice->container);
    if (checker->is_virtual)
        return;
    const ChipContainers *pool = pool_of(checker, slice->container);
    const uint32_t number = container_number(slice->container);
    if (pool->kind == CONTAINER_TAGALONG)
        claim(owners, slice, SHARED_COLLECTION, number / pool->per_group);
    if (number < 2 * pool->wired_per_gress && (number >= pool->wired_per_gress) != is_egress(slice))
        breach(checker, slice->field->pos, "wired-gress", "%s lies in %s, which is wired to the other gress",
               field_full_name(slice->field), container_name(slice->container));
}

static void refuse_kind(Checker *checker, const Expr *bits, Pos pos, ContainerKind kind, const char *user) {
    const PieceList pieces = layout_pieces(checker->layout, bits);
    FOR_EACH (Piece, piece, pieces)
        if (container_kind(piece.container) == kind)
            breach(checker, pos, "container-kind", "%s lies in %s, which %s cannot reach",
                   field_full_name(piece.field), container_name(piece.container), user);
}

static void claim_deparsed(const Expr *expr, void *context) {
    Owners *owners = context;
    if (expr->op != OP_FIELD)
        return;
    refuse_kind(owners->checker, expr, expr->field->pos, CONTAINER_DARK, "the deparser");
    const PieceList pieces = layout_pieces(owners->checker->layout, expr);
    FOR_EACH (Piece, piece, pieces) {
        const ChipContainers *pool = pool_of(owners->checker, piece.container);
        const bool is_single =
            pool->owned_singly_from && container_number(piece.container) >= pool->owned_singly_from;
        if (!is_single && !owners->checker->is_virtual)
            claim(owners, &piece, SHARED_DEPARSER_GROUP,
                  first_of_run(piece.container, MAX(pool->per_deparser_group, 1)));
    }
}

static void visit_all(ExprList exprs, ExprVisitor visit, void *context) {
    FOR_EACH (const Expr *, expr, exprs)
        expr_visit(expr, visit, context);
}

static void visit_input(Field *field, ExprVisitor visit, void *context) {
    visit(expr_field(field), context);
    if (field->flag)
        visit(expr_field(field->flag), context);
}

void visit_deparsed(const Deparser *deparser, ExprVisitor visit, void *context) {
    FOR_EACH (const Emit *, emit, deparser->emits) {
        visit(expr_field(emit->when), context);
        visit_all(emit->parts, visit, context);
    }
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        visit_input(set->selector, visit, context);
        expr_visit(set->session, visit, context);
        visit_all(set->parts, visit, context);
    }
    FOR_EACH (Field *, field, deparser->intrinsics)
        visit_input(field, visit, context);
}

static void claim_parsed(Owners *owners, const Stmt *stmt) {
    Checker *checker = owners->checker;
    if (stmt->kind != STMT_ASSIGN)
        return;
    refuse_kind(checker, stmt->target, stmt->pos, CONTAINER_DARK, "the parser");
    const PieceList pieces = layout_pieces(checker->layout, stmt->target);
    FOR_EACH (Piece, piece, pieces) {
        const uint32_t per_cell = checker->chip->parser->cell_bits / container_width(piece.container);
        if (per_cell > 1 && !checker->is_virtual)
            claim(owners, &piece, SHARED_PARSER_CELL, first_of_run(piece.container, per_cell));
    }
}

void check_ownership(Checker *checker) {
    Owners owners = {.checker = checker};
    FOR_EACH (const Slice *, slice, checker->pipe->allocation->slices)
        claim_slice(&owners, slice);
    FOR_EACH (const Thread *, thread, checker->pipe->threads) {
        if (thread->deparser)
            visit_deparsed(thread->deparser, claim_deparsed, &owners);
        FOR_EACH (const Parser *, parser, thread->parsers)
            FOR_EACH (const State *, state, parser->states)
                FOR_EACH (const Stmt *, stmt, state->body)
                    claim_parsed(&owners, stmt);
    }
}

static void check_kinds(Checker *checker, UseList uses) {
    FOR_EACH (Use, use, uses) {
        refuse_kind(checker, use.bits, use.pos, CONTAINER_TAGALONG, "a table");
        if (use.kind == USE_CROSSBAR)
            refuse_kind(checker, use.bits, use.pos, CONTAINER_DARK, "a crossbar");
    }
}

void check_container_kinds(Checker *checker) {
    FOR_EACH (const Table *, table, checker->pipe->tables) {
        check_kinds(checker, uses_of(table, NULL));
        FOR_EACH (const Action *, action, table->actions)
            check_kinds(checker, uses_of(table, action));
    }
}
