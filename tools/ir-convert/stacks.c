// Lowers header stacks in controls to their elements' fields.
//
// A push or a pop becomes copies between elements. A read at a variable index becomes a chain of muxes, and a
// write at one becomes a chain of `if`s. Out of bounds, a read gives 0 and a write does nothing. Each link
// of a chain tests the index, so one that takes a step to compute is put into a temporary first.
#include "control.h"
#include "pipefit/number.h"
#include "pipefit/rules.h"
#include "symbolic/edit.h"

static Expr *element_at(const Expr *element, uint32_t number) {
    ExprList index = {0};
    PUSH(index, expr_number(32, number));
    return simplify_node(expr_with_args(element, index));
}

static uint32_t reachable_elements(const Expr *element) {
    return (uint32_t)MIN(element->stack->elements.len, low_mask(MIN(element->args.at[0]->width, 32)) + 1);
}

static Expr *is_index(const Expr *element, uint32_t number) {
    Expr *index = element->args.at[0];
    return simple_binary(OP_EQUAL, index, expr_number(index->width, number));
}

static Expr *expand_read(Expr *expr, void *context) {
    (void)context;
    if (expr->op != OP_ELEMENT)
        return expr;
    Expr *value = expr_number(expr->width, 0);
    for (uint32_t number = reachable_elements(expr); number--;)
        value = expr_mux(is_index(expr, number), element_at(expr, number), value);
    return value;
}

static void expand_write(StmtList *out, Pos pos, const Expr *element, Expr *value) {
    StmtList chain = {0};
    for (uint32_t number = reachable_elements(element); number--;) {
        Expr *test = is_index(element, number);
        const StmtList write = stmts_of(stmt_assign(pos, element_at(element, number), value));
        if (test->op != OP_CONST)
            chain = stmts_of(stmt_if(pos, test, write, chain));
        else if (!bits_is_zero(test->value))
            chain = write;
    }
    APPEND(*out, chain);
}

static void copy_element(StmtList *out, Pos pos, const Header *to, const Header *from) {
    PUSH(*out, stmt_assign(pos, expr_field(to->valid), expr_field(from->valid)));
    for (uint32_t i = 0; i < to->fields.len; i++) {
        Field *target = to->fields.at[i], *source = from->fields.at[i];
        if (target->length)
            diag_fatal(EXIT_PROGRAM, pos, "a stack of headers that have a varbit cannot be pushed or popped");
        PUSH(*out, stmt_assign(pos, expr_field(target), expr_field(source)));
    }
}

static void expand_shift(StmtList *out, const Stmt *stmt) {
    const HeaderList elements = stmt->stack->elements;
    for (uint32_t i = 0; stmt->count && i < elements.len; i++) {
        const bool is_push = stmt->kind == STMT_PUSH_FRONT;
        const uint32_t to = is_push ? elements.len - 1 - i : i;
        const uint32_t from = is_push ? to - stmt->count : to + stmt->count;
        if (stmt->count < elements.len - i)
            copy_element(out, stmt->pos, elements.at[to], elements.at[from]);
        else
            PUSH(*out, stmt_assign(stmt->pos, expr_field(elements.at[to]->valid), expr_number(1, 0)));
    }
}

static void expand_call(Pipe *pipe, StmtList *out, Stmt *call) {
    PUSH(*out, call);
    FOR_EACH (Expr *, result, call->results) {
        if (result->op != OP_ELEMENT)
            continue;
        Expr *held = expr_field(
            pipe_add_field(pipe, call->unit->gress, FIELD_TEMPORARY, "$t", result->width, call->pos));
        call->results.at[result_index] = held;
        expand_write(out, call->pos, result, held);
    }
}

static StmtList expand_writes(StmtList stmts, void *pipe) {
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_PUSH_FRONT || stmt->kind == STMT_POP_FRONT)
            expand_shift(&out, stmt);
        else if (stmt->kind == STMT_ASSIGN && stmt->target->op == OP_ELEMENT)
            expand_write(&out, stmt->pos, stmt->target, stmt->value);
        else if (stmt->kind == STMT_CALL)
            expand_call(pipe, &out, stmt);
        else
            PUSH(out, stmt);
    }
    return out;
}

typedef struct {
    Pipe *pipe;
    Pos pos;
    StmtList out;
} IndexSaver;

static Expr *save_index(Expr *element, void *context) {
    IndexSaver *saver = context;
    if (element->op != OP_ELEMENT)
        return element;
    Expr *index = element->args.at[0];
    if (index->op == OP_CONCAT && expr_is_number(index->args.at[0], 0))
        index = expr_slice(index, 0, index->width - index->args.at[0]->width);
    if (index->args.len) {
        const Gress gress = element->stack->next_index->gress;
        Expr *held = expr_field(
            pipe_add_field(saver->pipe, gress, FIELD_TEMPORARY, "$index", index->width, saver->pos));
        PUSH(saver->out, stmt_assign(saver->pos, held, index));
        index = held;
    }
    ExprList args = {0};
    PUSH(args, index);
    return expr_with_args(element, args);
}

static StmtList save_indexes(StmtList stmts, void *pipe) {
    IndexSaver saver = {.pipe = pipe};
    FOR_EACH (Stmt *, stmt, stmts) {
        saver.pos = stmt->pos;
        stmt_rewrite_reads(stmt, save_index, &saver);
        if (stmt->kind == STMT_ASSIGN)
            stmt->target = save_index(stmt->target, &saver);
        PUSH(saver.out, stmt);
    }
    return saver.out;
}

void expand_stacks(Pipe *pipe) {
    edit_controls(pipe, save_indexes, pipe);
    rewrite_control_reads(pipe, expand_read, NULL);
    edit_controls(pipe, expand_writes, pipe);
}
