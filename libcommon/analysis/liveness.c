// Liveness analysis, at the level of bits. A control has no loops, so one backward walk from the deparser is
// enough. It is strong liveness: a statement whose result is dead makes nothing live.
//
// A bit of a header may be live only if that header is valid, as when the deparser emits it. Such bits are
// kept in a set of their own, and move between the two sets where the header's validity is written or tested.
#include "pipefit/liveness.h"

#include "pipefit/access.h"
#include "pipefit/flow.h"
#include "pipefit/stmt.h"
#include "pipefit/substitute.h"
#include "pipefit/validity.h"

typedef struct {
    Liveness *liveness;
    Live at_end; // and so at an exit
    Live live;
    LIST_OF(Live) spare; // sets are large, and needed only for as long as a branch is walked
} Walk;

static void walk_back(Walk *walk, StmtList stmts);

Liveness liveness_new(const Pipe *pipe) {
    Liveness liveness = {pipe, NEW_ARRAY(uint32_t, pipe->fields.len), .bit_count = 0};
    FOR_EACH (const Field *, field, pipe->fields) {
        liveness.first_bit[field->id] = liveness.bit_count;
        liveness.bit_count += field->width;
    }
    return liveness;
}

static uint32_t first_of(const Liveness *liveness, const Expr *bits) {
    return liveness->first_bit[bits->field->id] + bits->lo;
}

bool is_live(const Liveness *liveness, Live live, const Expr *bits) {
    const uint32_t first = first_of(liveness, bits);
    return set_meets_range(live.read, first, bits->width) ||
           set_meets_range(live.if_valid, first, bits->width);
}

static void assign_live(Live to, Live from) {
    set_assign(to.read, from.read);
    set_assign(to.if_valid, from.if_valid);
}

static void unite_live(Live to, Live from) {
    set_unite(to.read, from.read);
    set_unite(to.if_valid, from.if_valid);
}

static Live borrow(Walk *walk) {
    if (walk->spare.len)
        return walk->spare.at[--walk->spare.len];
    return (Live){set_new(walk->liveness->bit_count), set_new(walk->liveness->bit_count)};
}

static Live borrow_copy(Walk *walk, Live original) {
    const Live copy = borrow(walk);
    assign_live(copy, original);
    return copy;
}

static void read_field(Walk *walk, const Field *field) {
    set_put_range(walk->live.read, walk->liveness->first_bit[field->id], field->width, true);
}

static void read_header(Walk *walk, const Header *header) {
    read_field(walk, header->valid);
    FOR_EACH (const Field *, field, header->fields) {
        read_field(walk, field);
        if (field->length)
            read_field(walk, field->length);
    }
}

static void read_stack(Walk *walk, const Stack *stack) {
    FOR_EACH (const Header *, element, stack->elements)
        read_header(walk, element);
    read_field(walk, stack->next_index);
}

static void read_node(const Expr *expr, void *context) {
    Walk *walk = context;
    if (expr->op == OP_FIELD)
        set_put_range(walk->live.read, first_of(walk->liveness, expr), expr->width, true);
    else if (expr->op == OP_ELEMENT)
        read_stack(walk, expr->stack);
}

static void read_all(Walk *walk, ExprList exprs) {
    FOR_EACH (const Expr *, expr, exprs)
        expr_visit(expr, read_node, walk);
}

// Takes all that the statement names as read, whether or not it has an effect.
static void read_stmt(Stmt *stmt, void *context) {
    Walk *walk = context;
    expr_visit(stmt->value, read_node, walk);
    expr_visit(stmt->index, read_node, walk);
    read_all(walk, stmt->args);
    if (stmt->target && stmt->target->op == OP_ELEMENT)
        expr_visit(stmt->target, read_node, walk);
    FOR_EACH (const Expr *, result, stmt->results)
        if (result->op == OP_ELEMENT)
            expr_visit(result, read_node, walk);
    if (stmt->header)
        read_header(walk, stmt->header);
    if (stmt->stack)
        read_stack(walk, stmt->stack);
    if (stmt->kind != STMT_CALL)
        return;
    const StmtList methods[] = {stmt->unit->body, stmt->unit->overflow, stmt->unit->underflow};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        stmts_visit(methods[i], read_stmt, walk);
    AccessList accesses = {0};
    stmt_accesses(stmt, NULL, &accesses);
    FOR_EACH (Access, access, accesses)
        if (access.kind != ACCESS_WRITE)
            read_node(access.bits, walk);
}

static bool has_effect(const Walk *walk, const Stmt *stmt) {
    return stmt->kind != STMT_ASSIGN || stmt->target->op != OP_FIELD ||
           is_live(walk->liveness, walk->live, stmt->target);
}

// Takes the header's bits out of one set, and puts them into the other unless that is NULL.
static void move_header(const Walk *walk, const Header *header, Set from, const Set *to) {
    FOR_EACH (const Field *, field, header->fields) {
        const uint32_t first = walk->liveness->first_bit[field->id];
        if (!set_meets_range(from, first, field->width))
            continue;
        for (uint32_t bit = first; to && bit < first + field->width; bit++)
            if (set_has(from, bit))
                set_add(*to, bit);
        set_put_range(from, first, field->width, false);
    }
}

// Before a header is made valid, what is read if it is valid is needed for certain; before it is made
// invalid, not at all.
static void transfer_validity(Walk *walk, const Stmt *stmt) {
    const Set *to = stmt_assigns_zero(stmt) ? NULL : &walk->live.read;
    move_header(walk, header_validated_by(stmt->target), walk->live.if_valid, to);
}

// At the start of a branch whose condition shows some headers to be valid, and others invalid.
static void transfer_test(Walk *walk, const Expr *condition, bool holds) {
    const Implied implied = implied_by(condition, holds);
    FOR_EACH (const Header *, header, implied.valid)
        move_header(walk, header, walk->live.read, &walk->live.if_valid);
    FOR_EACH (const Header *, header, implied.invalid)
        move_header(walk, header, walk->live.if_valid, NULL);
}

// Takes the expression as read, but the fields of the headers in `guards` only if those are valid.
static void read_guarded(Walk *walk, const Expr *expr, Implied guards) {
    const bool is_of_header = expr->op == OP_FIELD && expr->field->kind == FIELD_HEADER;
    if (is_of_header && CONTAINS(guards.valid, expr->field->header))
        set_put_range(walk->live.if_valid, first_of(walk->liveness, expr), expr->width, true);
    else
        read_node(expr, walk);
    FOR_EACH (const Expr *, arg, expr->args)
        read_guarded(walk, arg, guards);
}

static void kill(Walk *walk, const Expr *target) {
    if (target->op != OP_FIELD)
        return;
    set_put_range(walk->live.read, first_of(walk->liveness, target), target->width, false);
    set_put_range(walk->live.if_valid, first_of(walk->liveness, target), target->width, false);
}

// The statements all read before any of them writes.
static void transfer_clause(Walk *walk, StmtList stmts) {
    StmtList effective = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        if (walk->liveness->visit_stmt)
            walk->liveness->visit_stmt(walk->liveness, stmt, walk->live);
        if (has_effect(walk, stmt))
            PUSH(effective, stmt);
    }
    FOR_EACH (const Stmt *, stmt, effective) {
        if (header_validated_by(stmt->target))
            transfer_validity(walk, stmt);
    }
    FOR_EACH (const Stmt *, stmt, effective) {
        if (stmt->target)
            kill(walk, stmt->target);
        FOR_EACH (const Expr *, result, stmt->results)
            kill(walk, result);
    }
    FOR_EACH (Stmt *, stmt, effective)
        read_stmt(stmt, walk);
}

// Starts a path from the point `after`, walks it, and leaves its result in `walk->live`.
static void walk_path(Walk *walk, Live after, StmtList stmts) {
    assign_live(walk->live, after);
    walk_back(walk, stmts);
}

static void transfer_if(Walk *walk, const Expr *condition, StmtList body, StmtList otherwise) {
    const Live after = borrow_copy(walk, walk->live);
    walk_back(walk, body);
    transfer_test(walk, condition, true);
    const Live before_body = borrow_copy(walk, walk->live);
    walk_path(walk, after, otherwise);
    transfer_test(walk, condition, false);
    unite_live(walk->live, before_body);
    Implied guards = implied_by(condition, true);
    APPEND(guards.valid, implied_by(condition, false).valid);
    read_guarded(walk, condition, guards);
    PUSH(walk->spare, after);
    PUSH(walk->spare, before_body);
}

// `outcomes` has what is live before each branch, and last what is live after the apply.
static void transfer_action(Walk *walk, const Stmt *apply, uint32_t index, const Live *outcomes) {
    const Action *action = apply->table->actions.at[index];
    set_clear(walk->live.read);
    set_clear(walk->live.if_valid);
    for (uint32_t i = 0; i <= apply->branches.len; i++) {
        if (!branch_can_follow(apply, branch_or_none(apply, i), index))
            continue;
        const Live after = action->exits ? walk->at_end : outcomes[i];
        unite_live(walk->live, after);
    }
    if (walk->liveness->visit_action)
        walk->liveness->visit_action(walk->liveness, apply->table, index, walk->live);
    if (action->is_clause)
        transfer_clause(walk, action->body);
    else
        walk_back(walk, action->body);
}

static void transfer_table(Walk *walk, const Stmt *apply) {
    const uint32_t count = apply->branches.len;
    Live *outcomes = NEW_ARRAY(Live, count + 1);
    outcomes[count] = borrow_copy(walk, walk->live);
    FOR_EACH (const Branch *, branch, apply->branches) {
        walk_path(walk, outcomes[count], branch->body);
        outcomes[branch_index] = borrow_copy(walk, walk->live);
    }
    const Live before = borrow(walk);
    for (uint32_t i = 0; i < apply->table->actions.len; i++) {
        transfer_action(walk, apply, i, outcomes);
        if (i)
            unite_live(before, walk->live);
        else
            assign_live(before, walk->live);
    }
    assign_live(walk->live, before);
    // The tables of a branch that is never taken are still placed, and so their fields need containers.
    FOR_EACH (const Branch *, branch, apply->branches)
        if (branch->kind == BRANCH_HIT && !apply->table->keys.len)
            unite_live(walk->live, outcomes[branch_index]);
    FOR_EACH (const Key *, key, apply->table->keys)
        expr_visit(key->value, read_node, walk);
    PUSH(walk->spare, before);
    for (uint32_t i = 0; i <= count; i++)
        PUSH(walk->spare, outcomes[i]);
}

static void walk_back(Walk *walk, StmtList stmts) {
    for (uint32_t i = stmts.len; i--;) {
        Stmt *stmt = stmts.at[i];
        if (stmt->kind == STMT_IF)
            transfer_if(walk, stmt->value, stmt->body, stmt->otherwise);
        else if (stmt->kind == STMT_APPLY && stmt->table->condition)
            transfer_if(walk, stmt->table->condition, body_on(stmt, true), body_on(stmt, false));
        else if (stmt->kind == STMT_APPLY)
            transfer_table(walk, stmt);
        else if (stmt->kind == STMT_BLOCK)
            walk_back(walk, stmt->body);
        else if (stmt->kind == STMT_EXIT)
            assign_live(walk->live, walk->at_end);
        else
            transfer_clause(walk, (StmtList){&stmt, 1, 1});
    }
}

static void read_emit(Walk *walk, const Emit *emit) {
    read_field(walk, emit->when);
    FOR_EACH (const Expr *, part, emit->parts) {
        Implied guards = implied_by(expr_field(emit->when), true);
        FOR_EACH (const Expr *, summed, part->args)
            if (summed->op == OP_FIELD && summed->field->header && summed->field->header->gates_sums)
                PUSH_UNIQUE(guards.valid, summed->field->header);
        read_guarded(walk, part, guards);
    }
}

static void read_input(Walk *walk, const Field *field) {
    read_field(walk, field);
    if (field->flag)
        read_field(walk, field->flag);
}

static void read_deparser(Walk *walk, const Thread *thread) {
    const Deparser *deparser = thread->deparser;
    stmts_visit(thread->deparser_body, read_stmt, walk);
    if (!deparser) {
        FOR_EACH (const Field *, field, walk->liveness->pipe->fields)
            if (field->is_intrinsic)
                read_field(walk, field);
        return;
    }
    FOR_EACH (const Emit *, emit, deparser->emits)
        read_emit(walk, emit);
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        read_input(walk, set->selector);
        expr_visit(set->session, read_node, walk);
        read_all(walk, set->parts);
    }
    FOR_EACH (const Field *, field, deparser->intrinsics)
        read_input(walk, field);
}

Live liveness_walk(Liveness *liveness, const Thread *thread) {
    Walk walk = {.liveness = liveness};
    walk.live = borrow(&walk);
    read_deparser(&walk, thread);
    walk.at_end = borrow_copy(&walk, walk.live);
    walk_back(&walk, thread->control);
    return walk.live;
}

FieldList uninitialised_fields(const Pipe *pipe) {
    FieldList fields = {0};
    FOR_EACH (const Annotation *, annotation, pipe->annotations)
        if (text_equal(annotation->name, "pa_no_init"))
            APPEND(fields, annotated_fields(pipe, annotation, 0));
    return fields;
}
