// Unrolls loops. A counter that the loop's head sets to constants is a constant in each round.
#include "passing.h"

typedef struct {
    const Decl *decl;
    const Value *storage; // NULL if the loop declares it, so that nothing reads it afterwards
} Counter;

typedef LIST_OF(Counter) CounterList;

static const Counter *counter_for(CounterList counters, const Decl *decl) {
    for (uint32_t i = 0; i < counters.len; i++)
        if (counters.at[i].decl == decl)
            return &counters.at[i];
    return NULL;
}

static const Decl *variable_set_by(const AstStmt *step) {
    if (step->kind == AST_DECLARE)
        return step->decl->kind == DECL_VARIABLE && step->decl->value ? step->decl : NULL;
    return step->kind == AST_ASSIGN && step->target->kind == AST_NAME ? step->target->decl : NULL;
}

static bool is_updated(const AstStmt *loop, const Decl *decl) {
    FOR_EACH (const AstStmt *, step, loop->updates)
        if (variable_set_by(step) == decl)
            return true;
    return false;
}

static void set_counter(const Counter *counter, const Value *value) {
    if (!value_number(value))
        refuse(lowering.pos, "the chip has no loops, so the counter '%s' must be known at compile time",
               counter->decl->name->text);
    if (counter->storage)
        assign_value(counter->storage, value);
    bind(counter->decl, value);
}

static CounterList start_loop(const AstStmt *loop) {
    CounterList counters = {0};
    FOR_EACH (const AstStmt *, step, loop->parts) {
        const Decl *decl = variable_set_by(step);
        const AstExpr *first = decl && step->decl ? decl->value : step->value;
        if (!decl || !first->is_static || !is_updated(loop, decl) || counter_for(counters, decl)) {
            lower_statement(step);
            continue;
        }
        PUSH(counters, (Counter){decl, step->decl ? NULL : value_of_decl(decl)});
        set_counter(&LAST(counters), evaluate_ast(first));
    }
    return counters;
}

static void update(const AstStmt *loop, CounterList counters) {
    FOR_EACH (const AstStmt *, step, loop->updates) {
        const Counter *counter = counter_for(counters, variable_set_by(step));
        if (counter)
            set_counter(counter, evaluate_ast(step->value));
        else
            lower_statement(step);
    }
}

// False if no round can follow.
static bool lower_round(const AstStmt *loop, uint32_t round) {
    if (round == MAX_LOOP_ROUNDS)
        refuse(loop->pos,
               "the chip has no loops, and this one is not known to end within %d rounds; bound its counter "
               "by a constant",
               MAX_LOOP_ROUNDS);
    Label end = label_new();
    here.round_end = &end;
    lower_statement(loop->body);
    place_label(&end);
    return !has_jumped();
}

static void leave_unless(Expr *condition) {
    if (condition->op == OP_CONST)
        return;
    Stmt *test = stmt_if(lowering.pos, condition, (StmtList){0}, (StmtList){0});
    emit(test);
    StmtList *const outer = here.out;
    here.out = &test->otherwise;
    jump_to(here.loop_end);
    here.out = outer;
}

// The body sees a counter as a constant, but a table's actions see its storage.
static void require_unwritten(CounterList counters, uint32_t start, Pos pos) {
    FOR_EACH (Counter, counter, counters) {
        if (!counter.storage)
            continue;
        forget_usage();
        note_usage(statements_from(start));
        if (counter.storage->bits && reads_written_field(counter.storage->bits))
            refuse(pos, "the body of this loop changes its counter '%s'; count in the loop's head alone",
                   counter.decl->name->text);
    }
}

static void unroll_counted(const AstStmt *loop) {
    const CounterList counters = start_loop(loop);
    for (uint32_t round = 0;; round++) {
        Expr *condition = evaluate_bits(loop->value);
        if (condition->op == OP_CONST && bits_is_zero(condition->value))
            return;
        leave_unless(condition);
        const uint32_t start = here.out->len;
        if (!lower_round(loop, round))
            return;
        require_unwritten(counters, start, loop->pos);
        update(loop, counters);
    }
}

static void unroll_range(const AstStmt *loop) {
    const P4Type *type = concrete(loop->decl->type);
    const Bits last =
        constant_bits(evaluate_bits(loop->value->b), loop->value->b->pos, "the end of a loop's range");
    Bits counter =
        constant_bits(evaluate_bits(loop->value->a), loop->value->a->pos, "the start of a loop's range");
    for (uint32_t round = 0; bits_compare(counter, last, type->is_signed) <= 0; round++) {
        bind(loop->decl, value_scalar(type, expr_const(counter)));
        if (!lower_round(loop, round) || bits_equal(counter, last))
            return;
        counter = bits_add(counter, bits_of(counter.width, 1));
    }
}

static Expr *copy_unless_constant(Expr *bits, void *context) {
    (void)context;
    return bits->op == OP_CONST ? bits : copy_to_temporary(bits);
}

// The collection is evaluated once, so the body cannot change what later rounds get.
static void unroll_collection(const AstStmt *loop) {
    const Value *collection = value_map(evaluate_ast(loop->value), copy_unless_constant, NULL);
    FOR_EACH (const Value *, element, collection->parts) {
        bind(loop->decl, element);
        if (!lower_round(loop, element_index))
            return;
    }
}

void lower_loop(const AstStmt *loop) {
    const Cursor outer = here;
    Label end = label_new();
    here.frame = frame_new(here.frame, NULL);
    here.loop_end = &end;
    if (loop->kind == AST_FOR)
        unroll_counted(loop);
    else if (loop->value->kind == AST_BINARY && loop->value->op == T_RANGE)
        unroll_range(loop);
    else
        unroll_collection(loop);
    place_label(&end);
    here = outer;
}
