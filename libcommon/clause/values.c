// Legalises assignments. It takes any canonical value, and tries to schedule it as one operation. Failing
// that, it computes the operands into temporaries, splits the value into words or parts, sends it through the
// hash path, or makes a gateway of it, and tries again with the pieces.
#include "lowering.h"
#include "pipefit/hash.h"

Expr *new_temporary(Sequence *sequence, uint32_t width) {
    const Lowering *lowering = sequence->lowering;
    return expr_field(
        pipe_add_field(lowering->pipe, lowering->thread->gress, FIELD_TEMPORARY, "$t", width, sequence->pos));
}

// The parser can fill a container with a constant, and so spare the step that an action would take.
static Expr *parser_constant(Sequence *sequence, Expr *constant) {
    Lowering *lowering = sequence->lowering;
    const char *key = text_format("%u:%s", constant->width, bits_text(constant->value));
    Expr *known = map_get(&lowering->constants, key);
    if (known)
        return known;
    known = new_temporary(sequence, constant->width);
    known->field->kind = FIELD_METADATA;
    FOR_EACH (const Parser *, parser, lowering->thread->parsers)
        INSERT(parser->start->body, 0, stmt_assign(sequence->pos, known, constant));
    map_put(&lowering->constants, key, known);
    return known;
}

Expr *in_field(Sequence *sequence, Expr *value) {
    if (value->op == OP_FIELD)
        return value;
    if (value->op == OP_CONST && sequence->lowering->thread->parsers.len)
        return parser_constant(sequence, value);
    Expr *temporary = new_temporary(sequence, value->width);
    lower_assign(sequence, temporary, value);
    return temporary;
}

Expr *in_operand(Sequence *sequence, Expr *value) {
    return value->op == OP_CONST ? value : in_field(sequence, value);
}

static Expr *hashable(Sequence *sequence, Expr *operand) {
    if (hash_can_take(operand))
        return operand;
    const bool is_linear = operand->op == OP_CONCAT || operand->op == OP_XOR || operand->op == OP_HASH;
    return is_linear ? lower_hash_operands(sequence, operand) : in_field(sequence, operand);
}

Expr *lower_hash_operands(Sequence *sequence, Expr *hash) {
    ExprList args = {0};
    FOR_EACH (Expr *, arg, hash->args)
        PUSH(args, hashable(sequence, arg));
    return expr_with_args(hash, args);
}

static bool place(Sequence *sequence, Expr *target, Expr *value) {
    return sequence_place(sequence, stmt_assign(sequence->pos, target, value)) >= 0;
}

static bool suits_hash_path(const Expr *value) {
    return value->width <= WIDEST_CONTAINER_BITS && value->args.len && hash_can_take(value);
}

// Schedules the operation as it is if it can. Otherwise its operands are computed first, into fields or on
// the hash path.
void lower_operation(Sequence *sequence, Expr *target, Expr *operation) {
    if (place(sequence, target, operation))
        return;
    const Expr *form = hardware_form(operation);
    ExprList args = {0};
    APPEND(args, form->args);
    const bool may_hash = args.len == 2 && !is_data_operand(args.at[0]) && !is_data_operand(args.at[1]);
    // The index of the one operand that may come through the hash path.
    const uint32_t hashed = may_hash && op_is_commutative(form->op) && args.at[0]->op == OP_FIELD;
    for (uint32_t i = 0; i < args.len; i++) {
        if (may_hash && i == hashed && suits_hash_path(args.at[i]))
            args.at[i] = through_hash_path(args.at[i]);
        else if (args.at[i]->op != OP_CONST || (i && form->op == OP_SAT_SUB))
            args.at[i] = in_field(sequence, args.at[i]);
    }
    Expr *simple = simplify_node(expr_with_args(form, args));
    if (place(sequence, target, simple))
        return;
    // Only a clause that may be replayed refuses this, because it reads its own target.
    if (!expr_reads(simple, target))
        diag_fault("cannot lower %s", expr_text(simple, NULL));
    lower_assign(sequence, target, in_field(sequence, simple));
}

static void assign_parts(Sequence *sequence, Expr *target, ExprList parts) {
    uint32_t top = target->width;
    FOR_EACH (Expr *, part, parts) {
        top -= part->width;
        lower_assign(sequence, expr_slice(target, top, part->width), part);
    }
}

// The parts are assigned one after another, so none may read what an earlier one has written.
static void lower_parts(Sequence *sequence, Expr *target, ExprList parts) {
    uint32_t done = 0;
    bool reads_written_part = false;
    FOR_EACH (const Expr *, part, parts) {
        reads_written_part |= done && expr_reads(part, expr_slice(target, target->width - done, done));
        done += part->width;
    }
    if (reads_written_part) {
        Expr *whole = new_temporary(sequence, target->width);
        assign_parts(sequence, whole, parts);
        ExprList copies = {0};
        FOR_EACH (const Expr *, part, parts) {
            done -= part->width;
            PUSH(copies, expr_slice(whole, done, part->width));
        }
        parts = copies;
    }
    assign_parts(sequence, target, parts);
}

// An ALU combines only bits that lie at one place, and those of whole fields lie at their own numbers.
static bool combines_shifted_bits(const Expr *concat) {
    FOR_EACH (const Expr *, part, concat->args) {
        Expr *const *args = part->args.at;
        if (part->op == OP_XOR && args[0]->op == OP_FIELD && args[1]->op == OP_FIELD &&
            args[0]->lo != args[1]->lo)
            return true;
    }
    return false;
}

static void lower_by_words(Sequence *sequence, Expr *target, Expr *value) {
    ExprList words = {0};
    for (uint32_t i = div_up(value->width, WIDEST_CONTAINER_BITS); i--;)
        PUSH(words, simple_slice(value, i * WIDEST_CONTAINER_BITS,
                                 MIN(WIDEST_CONTAINER_BITS, value->width - i * WIDEST_CONTAINER_BITS)));
    lower_parts(sequence, target, words);
}

static void lower_hash(Sequence *sequence, Expr *target, Expr *value) {
    Expr *hash = lower_hash_operands(sequence, value);
    if (hash->width > WIDEST_CONTAINER_BITS)
        lower_by_words(sequence, target, hash);
    else if (!place(sequence, target, hash))
        lower_assign(sequence, target, in_field(sequence, hash));
}

static void lower_concatenation(Sequence *sequence, Expr *target, Expr *value) {
    if (combines_shifted_bits(value) && suits_hash_path(value))
        lower_hash(sequence, target, through_hash_path(value));
    else
        lower_parts(sequence, target, value->args);
}

// The hash path repeats the sign at no cost; each word takes it once.
static void lower_sign_extension(Sequence *sequence, Expr *target, const Expr *value) {
    Expr *narrow = in_field(sequence, value->args.at[0]);
    Expr *sign = expr_slice(narrow, narrow->width - 1, 1);
    const uint32_t added = value->width - narrow->width;
    Expr *fill = sign;
    if (added > 1)
        fill = through_hash_path(expr_resize(sign, MIN(added, WIDEST_CONTAINER_BITS), true));
    if (value->width <= WIDEST_CONTAINER_BITS) {
        lower_hash(sequence, target, through_hash_path(expr_resize(narrow, value->width, true)));
        return;
    }
    ExprList parts = {0};
    for (uint32_t i = div_up(added, WIDEST_CONTAINER_BITS); i--;)
        PUSH(parts, expr_slice(fill, 0, MIN(WIDEST_CONTAINER_BITS, added - i * WIDEST_CONTAINER_BITS)));
    PUSH(parts, narrow);
    lower_parts(sequence, target, parts);
}

static StmtList assignment(const Sequence *sequence, Expr *target, Expr *value) {
    StmtList stmts = {0};
    if (!expr_equal(target, value))
        PUSH(stmts, stmt_assign(sequence->pos, target, value));
    return stmts;
}

void lower_choice(Sequence *sequence, Expr *target, Expr *condition, Expr *if_true, Expr *if_false) {
    lower_if(sequence, condition, assignment(sequence, target, if_true),
             assignment(sequence, target, if_false));
}

static bool holds_test(const Expr *value) {
    if (op_is_comparison(value->op))
        return true;
    for (uint32_t i = 0; op_is_boolean(value->op) && i < value->args.len; i++)
        if (holds_test(value->args.at[i]))
            return true;
    return false;
}

static void lower_bitwise(Sequence *sequence, Expr *target, Expr *value) {
    // One gateway decides a Boolean formula of any size, where the ALUs take a step for each level.
    enum { LARGE_FORMULA = 5 };
    const bool is_chain = value->op != OP_NOT && value->args.at[0]->op == value->op;
    const bool is_large = expr_size(value, LARGE_FORMULA) == LARGE_FORMULA;
    if (value->width == 1 && (holds_test(value) || is_chain || is_large))
        lower_choice(sequence, target, value, expr_number(1, 1), expr_number(1, 0));
    else if (suits_hash_path(value))
        lower_hash(sequence, target, through_hash_path(value));
    else if (is_chain)
        lower_chain(sequence, target, value);
    else
        lower_operation(sequence, target, value);
}

// A move between overlapping bits goes by way of a temporary, where a clause may be replayed.
static void lower_overlapping_move(Sequence *sequence, Expr *target, Expr *value) {
    Expr *held = new_temporary(sequence, value->width);
    lower_assign(sequence, held, value);
    lower_assign(sequence, target, held);
}

static void lower_slice(Sequence *sequence, Expr *target, const Expr *slice) {
    Expr *whole = slice->args.at[0];
    if (whole->op == OP_ADD)
        whole = simple_slice(whole, 0, slice->lo + slice->width);
    lower_assign(sequence, target, expr_slice(in_field(sequence, whole), slice->lo, slice->width));
}

static noreturn void refuse_value(const Sequence *sequence, const Expr *value) {
    if (value->op == OP_DIV || value->op == OP_MOD)
        diag_fatal(
            EXIT_PROGRAM, sequence->pos,
            "the chip can divide only by a constant power of two; look `%s` up in a table, or use a MathUnit",
            expr_text(value, NULL));
    diag_fatal(EXIT_PROGRAM, sequence->pos, "`%s` cannot be computed in a control or an action",
               expr_text(value, NULL));
}

void lower_assign(Sequence *sequence, Expr *target, Expr *value) {
    if (expr_equal(target, value) || value->op == OP_ANY || place(sequence, target, value))
        return;
    Expr *const *args = value->args.at;
    switch (value->op) {
    case OP_FIELD: lower_overlapping_move(sequence, target, value); break;
    case OP_CONCAT: lower_concatenation(sequence, target, value); break;
    case OP_SLICE: lower_slice(sequence, target, value); break;
    case OP_SIGN_EXTEND: lower_sign_extension(sequence, target, value); break;
    case OP_HASH: lower_hash(sequence, target, value); break;
    case OP_MUX: lower_choice(sequence, target, args[0], args[1], args[2]); break;
    case OP_LESS:
    case OP_EQUAL: lower_choice(sequence, target, value, expr_number(1, 1), expr_number(1, 0)); break;
    case OP_NOT:
    case OP_AND:
    case OP_OR:
    case OP_XOR: lower_bitwise(sequence, target, value); break;
    case OP_NEG:
    case OP_ADD: lower_chain(sequence, target, value); break;
    case OP_MUL: lower_product(sequence, target, value); break;
    case OP_SHL:
    case OP_SHR: lower_shift(sequence, target, value); break;
    case OP_SAT_ADD:
    case OP_SAT_SUB:
    case OP_MIN:
    case OP_MAX:
        if (value->width > WIDEST_CONTAINER_BITS)
            lower_wide_arithmetic(sequence, target, value);
        else
            lower_operation(sequence, target, value);
        break;
    default: refuse_value(sequence, value);
    }
}
