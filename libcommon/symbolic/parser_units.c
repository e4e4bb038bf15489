// The parser's checksums and counters.
#include "parser.h"

ParserUnitState *unit_state(Run *run, const void *owner) {
    if (!run->walker)
        diag_usage("the IR is not valid: it uses a parser's extern outside a parser");
    void **state = map_slot(&run->parser->units, &owner, sizeof owner);
    if (!*state)
        *state = NEW(ParserUnitState);
    return *state;
}

bool go_on_unless_error(Run *run, Lit condition, uint32_t error) {
    const WalkerList walkers = walk_fork(run, (LitList){&condition, 1, 1});
    if (walkers.at[0]) {
        walk_enter(run, walkers.at[0]);
        walk_fail(run, error);
    }
    if (walkers.at[1])
        walk_enter(run, walkers.at[1]);
    return walkers.at[1];
}

static Vector read_whole(Run *run, Storage *storage, uint32_t width) {
    return storage_read(run, parser_storage(storage, width), 0, width);
}

static void write_whole(Run *run, Storage *storage, Vector value) {
    storage_write(run, parser_storage(storage, value.width), 0, value);
}

Vector counter_value(Run *run, Counter *counter) {
    return read_whole(run, &counter->values[0], BYTE_BITS);
}

void counter_set(Run *run, Counter *counter, Vector value) {
    write_whole(run, &counter->values[0], vector_slice(value, 0, BYTE_BITS));
}

void counter_increase(Run *run, Counter *counter, Vector amount) {
    for (uint32_t level = 0; level < COUNTER_LEVELS; level++) {
        const Lit follows = level ? read_whole(run, &counter->follows_top[level], 1).bits[0] : LIT_TRUE;
        if (follows == LIT_FALSE)
            continue;
        const Vector old = read_whole(run, &counter->values[level], BYTE_BITS);
        write_whole(run, &counter->values[level], vector_mux(follows, vector_add(old, amount), old));
    }
}

static void move_level(Run *run, Counter *counter, uint32_t to, uint32_t from) {
    write_whole(run, &counter->values[to], read_whole(run, &counter->values[from], BYTE_BITS));
    write_whole(run, &counter->follows_top[to], read_whole(run, &counter->follows_top[from], 1));
}

void counter_push_symbolic(Run *run, Counter *counter, Lit follows_top) {
    const Vector deepest = read_whole(run, &counter->values[COUNTER_LEVELS - 1], BYTE_BITS);
    note_fault(run, lit_and(run->guard, lit_not(vector_is_zero(deepest))), run->pos,
               "the depth of the counter's stack");
    for (uint32_t level = COUNTER_LEVELS - 1; level; level--)
        move_level(run, counter, level, level - 1);
    write_whole(run, &counter->follows_top[1], vector_repeat(1, follows_top));
}

// An empty stack gives zero.
void counter_pop_symbolic(Run *run, Counter *counter) {
    for (uint32_t level = 1; level < COUNTER_LEVELS; level++)
        move_level(run, counter, level - 1, level);
    write_whole(run, &counter->values[COUNTER_LEVELS - 1], vector_number(BYTE_BITS, 0));
    write_whole(run, &counter->follows_top[COUNTER_LEVELS - 1], vector_number(1, 0));
}

Vector counter_loaded(Vector byte, uint32_t rotation, uint32_t mask, uint32_t addend) {
    const Vector kept = vector_and(vector_rotate_right(byte, rotation), vector_number(BYTE_BITS, mask));
    return vector_add(kept, vector_number(BYTE_BITS, addend));
}

static Bits constant_argument(Vector value) {
    Bits constant;
    if (!vector_is_const(value, &constant))
        diag_usage("the IR is not valid: an argument of the parser's counter is not constant");
    return constant;
}

// set(field, max, rotate, mask, add)
static bool load_counter(Run *run, Counter *counter, const Vector *args) {
    const Vector byte = vector_slice(args[0], 0, BYTE_BITS);
    const Vector greatest = vector_number(BYTE_BITS, MIN(bits_low(constant_argument(args[1])), UINT8_MAX));
    counter_set(run, counter,
                counter_loaded(byte, (uint32_t)bits_low(constant_argument(args[2])),
                               counter_load_mask(constant_argument(args[3])),
                               (uint32_t)bits_low(constant_argument(args[4]))));
    return go_on_unless_error(run, vector_less(greatest, byte, false), PARSER_COUNTER_RANGE);
}

static bool call_counter(Run *run, Counter *counter, const Stmt *call) {
    const VectorList args = evaluate_each(run, call->args);
    const Vector value = vector_slice(args.len ? args.at[0] : (Vector){0}, 0, BYTE_BITS);
    if (call->method == METHOD_PUSH)
        counter_push_symbolic(
            run, counter, has_update_argument(call) ? lit_not(vector_is_zero(LAST(args))) : call->count != 0);
    if (call->method == METHOD_POP)
        counter_pop_symbolic(run, counter);
    else if (call->method == METHOD_INCREMENT)
        counter_increase(run, counter, value);
    else if (call->method == METHOD_DECREMENT)
        counter_increase(run, counter, vector_sub(vector_number(BYTE_BITS, 0), value));
    else if (args.len >= COUNTER_RECIPE_ARGUMENTS)
        return load_counter(run, counter, args.at);
    else
        counter_set(run, counter, value);
    return true;
}

static void note_summing(Run *run) {
    Loops *loops = run->parser->loops;
    if (!loops->summing_legs.len || LAST(loops->summing_legs) != run->walker->leg)
        PUSH(loops->summing_legs, run->walker->leg);
}

void feed_residual(Run *run, Residual *residual, Vector data, bool is_odd) {
    PUSH(residual->summands, (Summand){run->walker->leg, run->guard, data, BYTE_BITS * is_odd});
}

void add_summand(Run *run, Summands *summands, Vector data, uint32_t position) {
    note_summing(run);
    PUSH(*summands, (Summand){run->walker->leg, run->guard, data, position});
}

static bool may_count(const Run *run, const Summand *summand) {
    return leg_may_follow(run->walker->leg, summand->leg) &&
           lit_decided(run->guard, summand->when) != LIT_FALSE;
}

void restart_sum(Run *run, Summands *summands) {
    note_summing(run);
    for (Summand *summand = summands->at; summand < summands->at + summands->len; summand++)
        if (may_count(run, summand))
            summand->when = lit_and(summand->when, lit_not(run->guard));
}

void copy_summands(Run *run, Summands *to, Summands from) {
    note_summing(run);
    FOR_EACH (Summand, summand, from)
        if (may_count(run, &summand))
            PUSH(*to, (Summand){run->walker->leg, lit_and(run->guard, lit_decided(run->guard, summand.when)),
                                summand.data, summand.position});
}

SumTerms terms_of(Summands summands, Lit when) {
    SumTerms terms = {0};
    FOR_EACH (Summand, summand, summands)
        terms_add(&terms, lit_and(when, summand.when), summand.data, summand.position);
    return terms;
}

Vector checksum_of_sum(Vector sum, bool zeros_as_ones) {
    const Vector complement = vector_not(sum);
    return zeros_as_ones ? vector_mux(vector_is_zero(complement), sum, complement) : complement;
}

Lit sum_fails(Run *run, Summands summands) {
    Summands own = {0};
    copy_summands(run, &own, summands);
    const SumTerms terms = terms_of(own, LIT_TRUE);
    if (!run->translation)
        return lit_not(vector_is_zero(vector_not(match_sum(run, terms, run->guard, LIT_FALSE))));
    PUSH(run->parser->verdicts, (Verdict){terms, run->guard, lit_input()});
    return LAST(run->parser->verdicts).fails;
}

// Where a parser branches on a verdict, the translation's sums depend on that, and so cannot define it.
void match_verdicts(Run *run) {
    LitList undefined = {0};
    FOR_EACH (Verdict, verdict, run->parser->verdicts)
        PUSH(undefined, verdict.fails);
    FOR_EACH (Verdict, verdict, run->parser->verdicts) {
        const SumChoices choices = equal_sums(run, verdict.terms, verdict.when, LIT_FALSE);
        Lit fails = LIT_FALSE;
        FOR_EACH (Sum, choice, choices)
            fails = lit_mux(choice.when, lit_not(vector_is_zero(vector_not(choice.value))), fails);
        if (lit_depends_on(fails, undefined))
            fails = lit_not(vector_is_zero(vector_not(terms_sum(verdict.terms))));
        lit_define(verdict.fails, fails);
        REMOVE_AT(undefined, 0);
    }
}

Residual *start_residual(Run *run, Residual like, uint32_t skipped_bytes) {
    uint32_t number = 0;
    for (; number < run->parser->residuals.len; number++) {
        const Residual *known = run->parser->residuals.at[number];
        if (known->unit == like.unit && known->container == like.container &&
            (!like.target || expr_equal(known->target, like.target)))
            break;
    }
    if (number == MAX_RESIDUALS)
        logic_spend(UINT64_MAX);
    if (number == run->parser->residuals.len)
        PUSH(run->parser->residuals, CLONE(Residual, &like));
    Residual *residual = run->parser->residuals.at[number];
    Position *position = own_position(run);
    restart_sum(run, &residual->summands);
    residual->when = lit_or(residual->when, run->guard);
    position->residual_from[number] = position->cursor / BYTE_BITS + skipped_bytes + 1;
    position->odd_residuals &= ~(1U << number);
    position->new_residuals |= 1U << number;
    return residual;
}

void feed_residuals(Run *run) {
    Position *position = own_position(run);
    FOR_EACH (Residual *, residual, run->parser->residuals) {
        uint32_t *from = &position->residual_from[residual_index];
        if (!*from || BYTE_BITS * *from > position->cursor)
            continue;
        const uint32_t start = BYTE_BITS * (*from - 1), count = position->cursor / BYTE_BITS - (*from - 1);
        // The offset is negative, and wraps.
        const Vector data = parser_window(run, start - position->cursor, BYTE_BITS * count);
        feed_residual(run, residual, data, position->odd_residuals >> residual_index & 1);
        position->odd_residuals ^= (count & 1) << residual_index;
        *from += count;
    }
}

// A residual takes in all the calls of its state, and the next state's data starts a new word.
void end_state(Run *run) {
    Position *position = own_position(run);
    FOR_EACH_BIT (number, position->new_residuals) {
        Residual *residual = run->parser->residuals.at[number];
        copy_summands(run, &residual->summands, residual->unit->summands);
    }
    position->new_residuals = 0;
    memset(position->summed_bits, 0, sizeof position->summed_bits);
}

Vector residual_value(Run *run, const Residual *residual) {
    return checksum_of_sum(match_sum(run, terms_of(residual->summands, LIT_TRUE), residual->when, LIT_FALSE),
                           false);
}

static void add_data(Run *run, ParserUnitState *unit, Vector data) {
    if (!unit->number)
        unit->number = ++run->parser->checksum_count;
    if (unit->number > MAX_PARSER_CHECKSUMS)
        logic_spend(UINT64_MAX);
    uint8_t *summed = &own_position(run)->summed_bits[unit->number - 1];
    add_summand(run, &unit->summands, data, *summed);
    *summed = (*summed + data.width) % CHECKSUM_BITS;
}

bool call_parser_method(Run *run, const Stmt *call) {
    ParserUnitState *unit = unit_state(run, call->unit);
    if (call->unit->spec->kind == EXTERN_PARSER_COUNTER)
        return call_counter(run, &unit->counter, call);
    if (call->method != METHOD_DEPOSIT)
        add_data(run, unit, vector_join(evaluate_each(run, call->args)));
    else if (call->results.len)
        start_residual(run, (Residual){call->results.at[0], .unit = unit}, call->count);
    return true;
}

static Vector method_value(Run *run, const Expr *call) {
    ParserUnitState *unit = unit_state(run, call->unit);
    switch (call->method) {
    case METHOD_VERIFY: return vector_repeat(1, sum_fails(run, unit->summands));
    case METHOD_IS_ZERO: return vector_repeat(1, vector_is_zero(counter_value(run, &unit->counter)));
    case METHOD_IS_NEGATIVE: return vector_slice(counter_value(run, &unit->counter), BYTE_BITS - 1, 1);
    default: return checksum_of_sum(terms_sum(terms_of(unit->summands, LIT_TRUE)), false);
    }
}

Vector evaluate_parser_method(Run *run, const Expr *call) {
    return vector_slice(method_value(run, call), 0, call->width);
}
