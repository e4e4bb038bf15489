// Symbolic execution of a parser's statements. Assignments and extractions update the run's values, and calls
// to externs are collected in its node.
#include "unroll.h"

enum { COUNTER_BITS = 8, MAX_ADVANCE_BITS = 16368 * 8 };

static Header *element_at(Run *run, const Stack *stack, const Expr *index) {
    const State *state = run->at.state;
    const bool is_in_body = run->at.stmt < state->body.len;
    const Pos pos = is_in_body ? state->body.at[run->at.stmt]->pos : state->pos;
    if (index->op != OP_CONST)
        diag_fatal(EXIT_PROGRAM, pos,
                   "a parser cannot index %s by a value from the packet; select on the value, and use a "
                   "constant index in each case",
                   stack->name);
    const uint64_t number = bits_clamped(index->value);
    if (number < stack->elements.len)
        return stack->elements.at[number];
    run->has_failed = true;
    return stack->elements.at[0];
}

static Expr *element_bits(Run *run, const Expr *element, const Expr *index) {
    const Header *header = element_at(run, element->stack, index);
    return expr_field_slice(element_member(element, header), element->lo, element->width);
}

static Expr *residual(const Run *run, Extern *unit) {
    return MAKE(Expr, .op = OP_CALL, .width = CHECKSUM_BITS, .unit = unit, .method = METHOD_GET,
                .lo = run->cursor);
}

static Expr *read_node(Expr *expr, void *context) {
    Run *run = context;
    switch (expr->op) {
    case OP_LOOKAHEAD: return lookahead(run->cursor + expr->lo, expr->width);
    case OP_ELEMENT: return values_apply(&run->values, element_bits(run, expr, expr->args.at[0]));
    case OP_FIELD: return values_apply(&run->values, expr);
    default: break;
    }
    if (expr_is_call(expr, METHOD_GET))
        return residual(run, expr->unit);
    return fold_node(expr);
}

Expr *run_read(Run *run, Expr *expr) {
    return expr_rewrite(expr, read_node, run);
}

static void write_bits(Run *run, const Stmt *stmt, Expr *target, Expr *value) {
    if (target->op == OP_ELEMENT)
        target = element_bits(run, target, run_read(run, target->args.at[0]));
    if (run->has_failed)
        return;
    values_set(&run->values, target, value);
    map_put_by_address(&run->written, target->field, (void *)stmt);
}

static void write_number(Run *run, const Stmt *stmt, Field *field, uint64_t number) {
    write_bits(run, stmt, expr_field(field), expr_number(field->width, number));
}

uint32_t varbit_room(const Stmt *extract) {
    const Header *header = extract->header ? extract->header : extract->stack->elements.at[0];
    FOR_EACH (const Field *, field, header->fields)
        if (field->length)
            return field->width;
    return 0;
}

static void extract_field(Run *run, const Stmt *stmt, Field *field, uint32_t length) {
    const uint32_t width = field->length ? length : field->width;
    if (field->length)
        write_number(run, stmt, field->length, length);
    if (width)
        write_bits(run, stmt, expr_field_slice(field, field->width - width, width),
                   lookahead(run->cursor, width));
    run->cursor += width;
}

static void run_extract(Run *run, const Stmt *stmt, uint64_t length) {
    const Header *header = stmt->header;
    const Expr *index = NULL;
    if (stmt->stack && stmt->stack->next_index) {
        index = values_get(&run->values, stmt->stack->next_index);
        header = element_at(run, stmt->stack, index);
    }
    run->has_failed |= length > varbit_room(stmt);
    if (run->has_failed)
        return;
    const uint32_t start = run->cursor;
    FOR_EACH (Field *, field, header->fields)
        extract_field(run, stmt, field, (uint32_t)length);
    if ((run->cursor - start) % 8)
        diag_fatal(EXIT_PROGRAM, stmt->pos,
                   "header %s has %u bits, but the parser takes whole bytes; add %u bits of @padding",
                   header->name, run->cursor - start, 8 - (run->cursor - start) % 8);
    write_number(run, stmt, header->valid, 1);
    if (index)
        write_number(run, stmt, stmt->stack->next_index, bits_low(index->value) + 1);
}

static void move_element(Run *run, const Stmt *stmt, int64_t to, int64_t from) {
    const HeaderList elements = stmt->stack->elements;
    const Header *target = elements.at[to];
    if (from < 0 || from >= elements.len) {
        write_number(run, stmt, target->valid, 0);
        return;
    }
    write_bits(run, stmt, expr_field(target->valid), values_get(&run->values, elements.at[from]->valid));
    FOR_EACH (Field *, field, target->fields)
        write_bits(run, stmt, expr_field(field),
                   values_get(&run->values, elements.at[from]->fields.at[field_index]));
}

static void run_stack_shift(Run *run, const Stmt *stmt) {
    const int64_t size = stmt->stack->elements.len;
    const int64_t distance = stmt->kind == STMT_PUSH_FRONT ? (int64_t)stmt->count : -(int64_t)stmt->count;
    for (int64_t i = 0; i < size; i++) {
        const int64_t to = distance > 0 ? size - 1 - i : i;
        move_element(run, stmt, to, to - distance);
    }
    const int64_t next =
        (int64_t)bits_low(values_get(&run->values, stmt->stack->next_index)->value) + distance;
    write_number(run, stmt, stmt->stack->next_index, (uint64_t)MAX(0, MIN(size, next)));
}

// A checksum's calls in one source state become one.
static Stmt *open_sum(Run *run, const Stmt *stmt) {
    FOR_EACH (Stmt *, sum, run->sums)
        if (sum->unit == stmt->unit)
            return sum;
    Stmt *sum = MAKE(Stmt, .kind = STMT_CALL, .pos = stmt->pos, .unit = stmt->unit, .method = stmt->method);
    PUSH(run->sums, sum);
    PUSH(run->node->calls, sum);
    return sum;
}

void run_close_sums(Run *run) {
    FOR_EACH (Stmt *, sum, run->sums) {
        const uint32_t width = exprs_width(sum->args);
        if (width % CHECKSUM_BITS)
            PUSH(sum->args, expr_number(CHECKSUM_BITS - width % CHECKSUM_BITS, 0));
    }
    run->sums.len = 0;
}

static Expr *constant_argument(Run *run, const Stmt *stmt, uint32_t index) {
    Expr *value = run_read(run, stmt->args.at[index]);
    if (value->op != OP_CONST)
        diag_fatal(EXIT_PROGRAM, stmt->pos, "argument %u of %s.%s must be a constant", index + 1,
                   stmt->unit->name, Method_name(stmt->method));
    return value;
}

// The counter takes a constant, or at most 8 bits that may have zeros above them.
static Expr *counter_source(Run *run, const Stmt *stmt) {
    Expr *value = run_read(run, stmt->args.at[0]);
    if (value->op == OP_CONST)
        return expr_resize(value, COUNTER_BITS, false);
    if (value->op == OP_CONCAT && value->args.len == 2 && expr_is_number(value->args.at[0], 0))
        value = value->args.at[1];
    if ((value->op != OP_FIELD && value->op != OP_LOOKAHEAD) || value->width > COUNTER_BITS)
        diag_fatal(EXIT_PROGRAM, stmt->pos,
                   "the parser counter can be set only from a constant or from up to 8 bits of the packet; "
                   "use a slice, and the `rotate`, `mask` and `add` arguments for arithmetic");
    return value;
}

static void run_call(Run *run, const Stmt *stmt) {
    if (stmt->method == METHOD_DEPOSIT) {
        Expr *target = stmt->results.at[0];
        write_bits(run, stmt, target, expr_resize(residual(run, stmt->unit), target->width, false));
    } else if (stmt->unit->spec->kind == EXTERN_CHECKSUM) {
        Stmt *sum = open_sum(run, stmt);
        FOR_EACH (Expr *, arg, stmt->args)
            PUSH(sum->args, run_read(run, arg));
    } else {
        Stmt *call = CLONE(Stmt, stmt);
        const bool sets_counter = (stmt->method == METHOD_SET || stmt->method == METHOD_PUSH) &&
                                  stmt->unit->spec->kind == EXTERN_PARSER_COUNTER;
        call->args = (ExprList){0};
        if (sets_counter && stmt->args.len)
            PUSH(call->args, counter_source(run, stmt));
        for (uint32_t i = call->args.len; i < stmt->args.len; i++)
            PUSH(call->args, constant_argument(run, stmt, i));
        if (has_update_argument(call))
            call->count = !expr_is_number(call->args.at[--call->args.len], 0);
        PUSH(run->node->calls, call);
    }
}

typedef struct {
    const Extern *unit;
    bool is_found;
} ResultSearch;

static void find_result_read(const Expr *expr, void *context) {
    ResultSearch *search = context;
    search->is_found |= expr->op == OP_CALL && expr->unit == search->unit && expr->method != METHOD_GET;
}

// A node reads its externs' results only after all its calls, and calls the counter at most once.
bool needs_new_node(const Run *run, const Stmt *stmt) {
    if (stmt->kind != STMT_CALL)
        return false;
    FOR_EACH (const Stmt *, call, run->node->calls)
        if (call->unit == stmt->unit && call->unit->spec->kind == EXTERN_PARSER_COUNTER)
            return true;
    ResultSearch search = {.unit = stmt->unit};
    FOR_EACH (Field *, field, run->values.fields)
        expr_visit(values_get(&run->values, field), find_result_read, &search);
    return search.is_found;
}

void run_statement(Run *run, const Stmt *stmt, const Expr *length) {
    const uint64_t bits = length ? bits_clamped(length->value) : 0;
    switch (stmt->kind) {
    case STMT_ASSIGN: write_bits(run, stmt, stmt->target, run_read(run, stmt->value)); break;
    case STMT_EXTRACT: run_extract(run, stmt, bits); break;
    case STMT_CALL: run_call(run, stmt); break;
    case STMT_PUSH_FRONT:
    case STMT_POP_FRONT: run_stack_shift(run, stmt); break;
    case STMT_ADVANCE:
        if (bits > MAX_ADVANCE_BITS)
            diag_fatal(EXIT_PROGRAM, stmt->pos, "the parser sees at most %u bytes of a packet",
                       MAX_ADVANCE_BITS / 8);
        run->cursor += (uint32_t)bits;
        break;
    default:
        diag_fatal(EXIT_PROGRAM, stmt->pos, "a parser cannot %s a field; do that in the control",
                   StmtKind_name(stmt->kind));
    }
}
