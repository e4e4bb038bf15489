// Copy-in, copy-out, with copy elision. A parameter is bound straight to its argument, unless two names might
// then reach one field; in that case it gets a copy. Once the body is lowered and shows what it really reads
// and writes, most of those copies turn out to be needless, and are replaced by their arguments.
#include "passing.h"

enum { MAX_SUBSTITUTED_NODES = 8 };

typedef struct {
    Passed *passed;
    bool is_output, sees_caller, is_fixed;
} Binder;

static bool is_output(const Decl *parameter) {
    return parameter->direction == PASS_OUT || parameter->direction == PASS_INOUT;
}

static Expr *count_output(Expr *bits, void *context) {
    (void)context;
    if (bits->op == OP_FIELD) {
        usage_of(bits->field)->outputs++;
        usage_of(bits->field)->is_written = true;
    } else if (bits->op == OP_ELEMENT) {
        note_usage((StmtList){(Stmt *[]){&(Stmt){.target = bits}}, 1, 1});
    }
    return bits;
}

// Whether it costs nothing to compute the expression at each use, and it means the same there.
static bool can_substitute(const Expr *expr, uint32_t *nodes) {
    FOR_EACH (const Expr *, arg, expr->args)
        if (!can_substitute(arg, nodes))
            return false;
    return ++*nodes <= MAX_SUBSTITUTED_NODES &&
           (op_is_pure(expr->op) || expr->op == OP_FIELD || expr->op == OP_PARAM || expr->op == OP_SIZE);
}

static bool needs_copy(const Expr *bits, const Binder *binder) {
    if (binder->is_output)
        return binder->sees_caller || bits->op != OP_FIELD || usage_of(bits->field)->outputs > 1;
    if (binder->sees_caller)
        return expr_contains_op(bits, OP_FIELD);
    return reads_written_field(bits);
}

static Expr *copy_of(Expr *bits, void *context) {
    const Binder *binder = context;
    Expr *copy = fresh_temporary(bits->width);
    PUSH(binder->passed->copies, (Copy){copy->field, bits, binder->is_output, binder->is_fixed});
    return copy;
}

static Expr *pass_bits(Expr *bits, void *context) {
    const Binder *binder = context;
    if (!binder->is_output && !can_substitute(bits, &(uint32_t){0}))
        return copy_to_temporary(bits);
    return needs_copy(bits, binder) ? copy_of(bits, context) : bits;
}

static bool can_stand_for(const Value *argument, const Binder *binder) {
    const ExprList all = value_bits(argument);
    FOR_EACH (const Expr *, bits, all)
        if (needs_copy(bits, binder) || !can_substitute(bits, &(uint32_t){0}))
            return false;
    return true;
}

static bool is_same(const Value *a, const Value *b) {
    if (a == b)
        return true;
    if (!expr_equal(a->bits, b->bits) || a->instance != b->instance || !text_equal(a->text, b->text) ||
        a->parts.len != b->parts.len || (a->number && mpz_cmp(a->number, b->number) != 0))
        return false;
    FOR_EACH (const Value *, part, a->parts)
        if (!is_same(part, b->parts.at[part_index]))
            return false;
    return true;
}

// The block's tables were lowered for its first call, so every later call must reach the same fields. The
// frame keeps a parameter's own storage under the address of its type as written.
static const Value *pass_shared(const Decl *parameter, const Value *argument, bool varies, Binder *binder) {
    const Value *earlier = bound_value(parameter),
                *storage = map_get_by_address(&here.frame->values, parameter->written);
    binder->is_fixed = true;
    if (storage) {
        const ExprList copies = value_bits(storage), sources = value_bits(argument);
        FOR_EACH (const Expr *, copy, copies)
            PUSH(binder->passed->copies,
                 (Copy){copy->field, sources.at[copy_index], binder->is_output, true});
        return storage;
    }
    if (earlier && (!is_same(earlier, argument) || !can_stand_for(argument, binder)))
        refuse(lowering.pos,
               "this control's tables were made for another argument for '%s'; declare an instance for each "
               "call",
               parameter->name->text);
    if (earlier || !value_bits(argument).len || (!varies && can_stand_for(argument, binder)))
        return argument;
    storage = value_map(argument, copy_of, binder);
    map_put_by_address(&here.frame->values, parameter->written, (void *)storage);
    return storage;
}

Passed pass_arguments(const Arguments *given) {
    Passed passed = {0};
    forget_usage();
    FOR_EACH (const Decl *, parameter, given->parameters)
        if (is_output(parameter) && given->arguments.at[parameter_index])
            value_map(given->arguments.at[parameter_index], count_output, NULL);
    FOR_EACH (const Decl *, parameter, given->parameters) {
        const Value *argument = given->arguments.at[parameter_index];
        Binder binder = {&passed, is_output(parameter), given->sees_caller, false};
        if (!argument)
            argument =
                new_variable(concrete(parameter->type), local_name(parameter->name->text), parameter->pos);
        if (given->varies)
            bind(parameter, pass_shared(parameter, argument, given->varies[parameter_index], &binder));
        else
            bind(parameter, value_map(argument, pass_bits, &binder));
    }
    passed.start = here.out->len;
    FOR_EACH (const Decl *, parameter, given->parameters)
        if (parameter->direction == PASS_OUT)
            invalidate_headers(bound_value(parameter));
    return passed;
}

static void count_users(const Passed *passed) {
    FOR_EACH (Copy, copy, passed->copies) {
        if (!copy.is_output || copy.source->op != OP_FIELD)
            continue;
        Usage *source = usage_of(copy.source->field);
        const Usage *own = usage_of(copy.copy);
        if (source->outputs++ == 0) {
            source->users = source->is_read || source->is_written;
            source->writers = source->is_written;
        }
        source->users += own->is_read || own->is_written;
        source->writers += own->is_written;
        source->last_copy_writes = own->is_written;
    }
}

static bool is_copied_out(Copy copy) {
    if (!copy.is_output)
        return false;
    if (copy.source->op == OP_FIELD)
        return usage_of(copy.source->field)->writers;
    return usage_of(copy.copy)->is_written;
}

static bool is_needless(Copy copy) {
    if (!copy.is_output)
        return !usage_of(copy.copy)->is_read || !reads_written_field(copy.source);
    if (copy.source->op != OP_FIELD)
        return false;
    const Usage *source = usage_of(copy.source->field);
    return !source->writers || (source->users == 1 && source->last_copy_writes);
}

// Outputs go first: undoing one moves its writes to a field that an input may read.
static void undo_needless(const Passed *passed, bool outputs) {
    FOR_EACH (Copy, copy, passed->copies) {
        if (copy.is_output != outputs || copy.is_fixed || !is_needless(copy))
            continue;
        usage_of(copy.copy)->alias = copy.source;
        copy.copy->width = 0;
        if (outputs)
            usage_of(copy.source->field)->is_written |= usage_of(copy.copy)->is_written;
    }
}

typedef struct {
    StmtList copies;
    bool is_shared;
    StmtList exits;
} ExitSearch;

static void find_exits(Stmt *stmt, void *context) {
    ExitSearch *search = context;
    if (stmt->kind == STMT_EXIT && !stmt->count)
        PUSH_UNIQUE(search->exits, stmt);
    const uint32_t before = search->exits.len;
    for (uint32_t i = 0; stmt->table && i < stmt->table->actions.len; i++)
        stmts_visit(stmt->table->actions.at[i]->body, find_exits, search);
    if (search->is_shared && search->exits.len > before)
        refuse(lowering.pos,
               "this control is applied with different out arguments, and exits from a table's action; "
               "declare an instance for each call");
}

// `exit` leaves every caller, and each copies its arguments out on the way.
static void copy_out_at_exits(StmtList body, ExitSearch *search) {
    stmts_visit(body, find_exits, search);
    FOR_EACH (Stmt *, exit, search->exits) {
        StmtList steps = stmts_clone(search->copies);
        PUSH(steps, CLONE(Stmt, exit));
        *exit = (Stmt){.kind = STMT_BLOCK, .pos = exit->pos, .body = steps};
    }
}

void finish_passing(const Passed *passed) {
    if (!passed->copies.len)
        return;
    const StmtList body = take_from(passed->start);
    forget_usage();
    const bool is_known = note_usage(body);
    count_users(passed);
    if (is_known) {
        undo_needless(passed, true);
        undo_needless(passed, false);
        apply_aliases(body);
    }
    FOR_EACH (Copy, copy, passed->copies)
        if (copy.copy->width && (!is_known || usage_of(copy.copy)->is_read || is_copied_out(copy)))
            assign_bits(expr_field(copy.copy), copy.source);
    APPEND(*here.out, body);
    const uint32_t end = here.out->len;
    ExitSearch search = {0};
    FOR_EACH (Copy, copy, passed->copies)
        if (copy.copy->width && (is_known ? is_copied_out(copy) : copy.is_output)) {
            assign_bits(copy.source, expr_field(copy.copy));
            search.is_shared |= copy.is_fixed;
        }
    search.copies = statements_from(end);
    if (search.copies.len)
        copy_out_at_exits(body, &search);
}
